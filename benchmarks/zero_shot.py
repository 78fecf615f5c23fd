"""SigLIP 2 with no training on every second test graphic: `python -m benchmarks.zero_shot LAKE...`.

It needs torch and transformers.
"""

import io
import sys
import time
from collections.abc import Sequence
from importlib import import_module

from PIL import Image

from classifiers.head import Verdict
from classifiers.training.labelled import labelled
from classifiers.training.scores import print_kinds
from storage.records.figures import Kind

_MODEL = "google/siglip2-base-patch16-224"
_DESCRIPTIONS: dict[Kind, tuple[str, ...]] = {
    "data_chart": (
        "a line chart",
        "a bar chart",
        "a scatter plot",
        "a box plot",
        "a heat map",
        "a plot of data",
    ),
    "flowchart": ("a flowchart", "a system architecture diagram", "a graph of nodes and arrows"),
    "visual_result": ("a photo", "a grid of sample images", "a 3d rendering"),
    "other": ("a table", "a page of text or code", "a screenshot", "a geometric sketch", "a chart legend"),
}
# The length that SigLIP 2's texts were padded to in training.
_TEXT_TOKENS = 64


def main(lakes: Sequence[str]) -> None:
    try:
        torch, transformers = import_module("torch"), import_module("transformers")
    except ImportError as error:
        sys.exit(f"{error}: pip install torch transformers")
    items = labelled("test", lakes)[::2]
    if not items:
        sys.exit("Give lakes that hold the test papers of classifiers/training/labels/sources.tsv.")
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    model = transformers.AutoModel.from_pretrained(_MODEL)
    processor = transformers.AutoProcessor.from_pretrained(_MODEL)
    kinds = [kind for kind, texts in _DESCRIPTIONS.items() for _ in texts]
    texts = [f"this is {text}." for texts in _DESCRIPTIONS.values() for text in texts]
    tokens = processor(text=texts, padding="max_length", max_length=_TEXT_TOKENS, return_tensors="pt")
    unit = torch.nn.functional.normalize
    described = unit(model.text_model(**tokens).pooler_output) * model.logit_scale.exp()
    verdicts, start = [], time.process_time()
    for item in items:
        pixels = processor(images=Image.open(io.BytesIO(item.image())).convert("RGB"), return_tensors="pt")
        shares = (described @ unit(model.vision_model(**pixels).pooler_output)[0]).softmax(0).tolist()
        totals = {
            k: sum(s for s, kind in zip(shares, kinds, strict=True) if kind == k) for k in _DESCRIPTIONS
        }
        best, second = sorted(totals, key=totals.__getitem__, reverse=True)[:2]
        verdicts.append(Verdict(best, min(totals[best], 1), second, ()))
    print_kinds(items, verdicts)
    print(f"{len(items) / (time.process_time() - start):.1f} graphics a CPU second")


if __name__ == "__main__":
    main(sys.argv[1:])
