"""One epoch of fine-tuning, with transformers' `Trainer` and a PEFT adapter."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from msgspec import Struct
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments, set_seed

from chartmine.errors import UsageError
from chartmine.training.examples import Example
from chartmine.training.plan import Plan
from chartmine.training.schedule import LOSSES, Phase, steps_in
from storage.files import Blobs
from vision_models import Profile, Request
from vision_models.adapters import Card
from vision_models.network import Network, projectors, stopping
from vision_models.prompt import prepare

# The projector is trained already, so it moves slower than a new adapter, as in LLaVA's fine-tuning.
_PROJECTOR_SHARE = 0.1
_WARM_UP_SHARE = 0.05
# A checkpoint is written ten times an epoch, but not more often or more seldom than this many steps.
_CHECKPOINT_STEPS = (2, 200)


class Epoch(Struct, frozen=True, kw_only=True):
    phase: Phase
    examples: Sequence[Example]
    start: Path | None
    """The adapter to go on from. None: a new one."""
    folder: Path
    """It appears, whole, when the epoch ends. Checkpoints are beside it until then."""
    card: Card


def _adapted(model: Any, epoch: Epoch, plan: Plan) -> Any:
    if epoch.start:
        # PEFT loads into a copy of the projector, so half precision would round off what it has learnt.
        for name in projectors(model):
            model.get_submodule(name).float()
        with stopping(f"cannot load {epoch.start}"):
            return PeftModel.from_pretrained(model, epoch.start, is_trainable=True)
    if not projectors(model):
        raise UsageError(f"cannot find the projector of {plan.base}: try a SmolVLM, Idefics 3 or LLaVA model")
    decoder = model.get_decoder()
    prefix = next(name for name, module in model.named_modules() if module is decoder)
    layers = {
        name.rpartition(".")[2] for name, one in decoder.named_modules() if isinstance(one, torch.nn.Linear)
    }
    config = LoraConfig(
        r=plan.rank,
        lora_alpha=2 * plan.rank,
        target_modules=rf"{re.escape(prefix)}\..*\.({'|'.join(sorted(layers))})",
        modules_to_save=projectors(model),
    )
    return get_peft_model(model, config)


class _Steering(TrainerCallback):
    def __init__(self, groups: list[dict[str, Any]], progress: Callable[[int], object]) -> None:
        self._taught = {id(weight) for group in groups for weight in group["params"]}
        self._progress = progress

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        """Here, since loading a checkpoint makes the whole adapter trainable."""
        for weight in kwargs["model"].parameters():
            weight.requires_grad_(id(weight) in self._taught)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._progress(state.global_step)


def _groups(model: Any, phase: Phase, rate: float) -> list[dict[str, Any]]:
    def named(part: str) -> list[Any]:
        weights = [weight for name, weight in model.named_parameters() if part in name]
        # Small steps would be lost to rounding in half precision.
        for weight in weights:
            weight.data = weight.data.float()
        return weights

    projector = {"params": named(".modules_to_save."), "lr": rate * _PROJECTOR_SHARE}
    lora = {"params": named(".lora_"), "lr": rate}
    return {"projector": [projector], "lora_and_projector": [lora, projector], "lora": [lora]}[phase]


class _Trainer(Trainer):
    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Any:
        """On the reply alone. Each example counts the same, or a letter would be lost beside a long question."""
        reply = inputs.pop("labels")
        logits = model(**inputs, use_cache=False, logits_to_keep=len(reply) + 1).logits
        return torch.nn.functional.cross_entropy(logits[0, -len(reply) - 1 : -1].float(), reply)


def _encoder(network: Network, blobs: Blobs, image_size: int) -> Callable[[list[Example]], dict[str, Any]]:
    def encode(batch: list[Example]) -> dict[str, Any]:
        (example,) = batch
        images = (blobs.get(example.image_path),) if example.image_path else ()
        request = prepare(Request("", example.prompt, images), Profile(image_size=image_size))
        whole, asked = network.inputs(request, example.reply), network.inputs(request)["input_ids"].shape[1]
        return {**whole, "labels": whole["input_ids"][0, asked:]}

    return encode


def _usable(network: Network, examples: Sequence[Example]) -> list[Example]:
    """Words that spell one of the model's own markers, such as `<image>`, would be taken for it."""
    added = network.processor.tokenizer.added_tokens_decoder.values()
    markers = [token.content for token in added if token.special]
    return [one for one in examples if not any(marker in one.prompt + one.reply for marker in markers)]


def _last_checkpoint(work: Path) -> str | None:
    """Its state is written last, so one that a kill cut short is passed over."""
    whole = {}
    for state in work.glob("checkpoint-*/trainer_state.json"):
        try:
            whole[json.loads(state.read_bytes())["global_step"]] = str(state.parent)
        except ValueError:
            continue
    return whole[max(whole)] if whole else None


def fit(epoch: Epoch, plan: Plan, blobs: Blobs, progress: Callable[[int], object]) -> None:
    """Goes on from the last checkpoint, if there is one. `progress` is told how many steps are done."""
    set_seed(plan.seed)
    network, work = (
        Network(epoch.card.base, plan.image_size),
        epoch.folder.with_name(f"{epoch.folder.name}.work"),
    )
    model, examples = _adapted(network.model, epoch, plan), _usable(network, epoch.examples)
    if not examples:
        raise UsageError(f"there is nothing to train the {epoch.card.role} on")
    groups = _groups(model, epoch.phase, plan.learning_rate)
    fewest, most = _CHECKPOINT_STEPS
    arguments = TrainingArguments(
        output_dir=str(work),
        num_train_epochs=1,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=plan.batch_size,
        lr_scheduler_type="cosine",
        warmup_steps=_WARM_UP_SHARE,
        use_cpu=network.model.device.type == "cpu",
        bf16=network.model.dtype == torch.bfloat16,
        fp16=network.model.dtype == torch.float16,
        logging_steps=1,
        save_steps=min(max(steps_in(len(examples), plan) // 10, fewest), most),
        save_total_limit=2,
        seed=plan.seed,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )
    # With several GPUs in sight, `Trainer` would divide one example's tensors among them.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    trainer = _Trainer(
        model,
        arguments,
        data_collator=_encoder(network, blobs, plan.image_size),
        train_dataset=examples,
        callbacks=[_Steering(groups, progress)],
        optimizers=(torch.optim.AdamW(groups, weight_decay=0), None),
    )
    trainer.model_accepts_loss_kwargs = False
    trainer.remove_callback(PrinterCallback)
    with stopping(f"the epoch in {work} failed"):
        trainer.train(resume_from_checkpoint=_last_checkpoint(work))
    done = work / "adapter"
    model.save_pretrained(done, save_embedding_layers=False)
    (done / "README.md").unlink(missing_ok=True)
    (done / LOSSES).write_text(
        json.dumps([row["loss"] for row in trainer.state.log_history if "loss" in row])
    )
    epoch.card.write(done)
    done.replace(epoch.folder)
    shutil.rmtree(work)
