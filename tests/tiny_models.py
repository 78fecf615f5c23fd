"""Vision-language models of a few thousand random weights, made without a download."""

from importlib.util import find_spec

import pytest

needs_training = pytest.mark.skipif(not find_spec("peft"), reason="needs the `train` extra")

_TEMPLATE = (
    "{% for turn in messages %}{{ turn.role }}:{% for part in turn.content %}"
    "{{ '<image>' if part.type == 'image' else part.text }}{% endfor %}<end_of_utterance>{% endfor %}"
    "{{ 'assistant:' if add_generation_prompt }}"
)
_SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def _tokenizer():
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<end_of_utterance>", pad_token="<pad>"
    )
    tokenizer.add_tokens(["<image>", "<global-img>", "<fake_token_around_image>"], special_tokens=True)
    return tokenizer


def tiny_model(folder, family="idefics3"):
    """SmolVLM's architecture, or LLaVA's. Returns its name."""
    import transformers as tf

    tf.set_seed(0)
    tokenizer, vision = _tokenizer(), _SMALL | {"image_size": 32, "patch_size": 8}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    text = tf.LlamaConfig(**_SMALL, **ends, vocab_size=len(tokenizer), initializer_range=0.2)
    image = tokenizer.convert_tokens_to_ids("<image>")
    if family == "idefics3":
        config = tf.Idefics3Config(
            vision_config=vision, text_config=text, image_token_id=image, pad_token_id=tokenizer.pad_token_id
        )
        side = {"longest_edge": 32}
        pictures = tf.Idefics3ImageProcessorPil(size=side, max_image_size=side)
        processor = tf.Idefics3Processor(pictures, tokenizer, image_seq_len=4, chat_template=_TEMPLATE)
    else:
        config = tf.LlavaConfig(
            vision_config=tf.CLIPVisionConfig(**vision), text_config=text, image_token_index=image
        )
        pictures = tf.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size={"height": 32, "width": 32})
        processor = tf.LlavaProcessor(
            pictures, tokenizer, 8, "default", chat_template=_TEMPLATE, num_additional_image_tokens=1
        )
    tf.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return f"hf/{folder}"
