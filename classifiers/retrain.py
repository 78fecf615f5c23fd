"""Trains the head on a lake's graphics: `python -m classifiers.retrain LAKE LABELS.jsonl`.

Each line of the labels has `paper`, `file` and `kind` (null where unclear).
"""

import sys
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report, confusion_matrix
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from classifiers.download import fetch_encoder
from classifiers.encoder import embed
from classifiers.head import WEIGHTS, Head
from storage.lake import Lake
from storage.records.figures import Graphic, Kind

# Inverse strength of the penalty. The embeddings have unit length, so a weak one is right.
_C = 30.0


class _Label(msgspec.Struct, frozen=True):
    paper: str
    file: str
    kind: Kind | None


def retrain(lake: Lake, labels_file: Path) -> Head:
    """Prints how the head does on each paper when trained on the others, and returns one trained on all."""
    with lake.snapshot(Graphic) as snapshot:
        graphics = [graphic for rows in snapshot.by_paper(Graphic).values() for graphic in rows]
    images = {
        (g.paper_id, g.file): g.image_path
        for g in sorted(graphics, key=lambda g: g.graphic_id)
        if g.image_path
    }
    labels = msgspec.json.Decoder(_Label).decode_lines(labels_file.read_bytes())
    labels = [label for label in labels if label.kind and (label.paper, label.file) in images]
    encoder = fetch_encoder()
    features = np.array([embed(lake.blobs.get(images[label.paper, label.file]), encoder) for label in labels])
    kinds = [label.kind for label in labels]
    model = LogisticRegression(C=_C, class_weight="balanced", max_iter=2000)
    held_out = cross_val_predict(
        model, features, kinds, groups=[label.paper for label in labels], cv=LeaveOneGroupOut()
    )
    print(classification_report(kinds, held_out, digits=3), confusion_matrix(kinds, held_out), sep="\n")
    model.fit(features, kinds)
    return Head(
        model.classes_.tolist(),
        *(values.astype(float).round(4).tolist() for values in (model.intercept_, model.coef_)),
    )


if __name__ == "__main__":
    lake_url, labels_path = sys.argv[1:]
    WEIGHTS.write_bytes(msgspec.json.encode(retrain(Lake(lake_url), Path(labels_path))) + b"\n")
