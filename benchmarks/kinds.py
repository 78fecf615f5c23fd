"""The shipped classifier on the test papers, and its speed: `python -m benchmarks.kinds LAKE...`."""

import sys
import time
from collections.abc import Sequence

from classifiers.download import fetch_encoder
from classifiers.encoder import project
from classifiers.head import classify, judge, load_head
from classifiers.training.labelled import embedding, labelled
from classifiers.training.scores import print_all

_TIMED_GRAPHICS = 50


def main(lakes: Sequence[str]) -> None:
    items, head, encoder = labelled("test", lakes), load_head(), fetch_encoder()
    if not items:
        sys.exit("Give lakes that hold the test papers of classifiers/training/labels/sources.tsv.")
    features = [project(embedding(item)) for item in items]
    captioned = [judge(point, head, item.caption) for point, item in zip(features, items, strict=True)]
    print_all(items, [judge(point, head) for point in features], captioned)

    images = [item.image() for item in items[:: max(1, len(items) // _TIMED_GRAPHICS)]]
    classify(images[0], encoder, head)
    start = time.process_time()
    for image in images:
        classify(image, encoder, head)
    print(f"\n{len(images) / (time.process_time() - start):.1f} graphics a CPU second, over {len(images)}")


if __name__ == "__main__":
    main(sys.argv[1:])
