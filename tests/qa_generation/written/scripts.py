"""Drafts, and a scripted model that writes them and then sits them."""

import json
import re
from collections import Counter

from qa_generation.computed.view.scene import scene_of
from qa_generation.written import Brief, Subject, candidate_of, read_reply
from tests.qa_generation import charts
from vision_models import Response

PLENTY = Counter(choice=9, true_false=9, open=9)


def draft(format="choice", question="Which tree scores highest at epoch 20?", answer="Ash", **fields):
    options = [] if format == "open" else ["Ash", "Birch", "Cedar"]
    usual = {"category": "pattern_recognition", "skill": "perception", "options": options}
    return {"format": format, "question": question, "answer": answer, **usual, **fields}


def claim(operation, names=(), positions=(), part=0):
    return {"operation": operation, "part": part, "names": [*names], "positions": [*positions]}


def subject(reading=None, kind="data_chart", figure=charts.FIGURE, image=b""):
    scene = scene_of([charts.graphic()], {"g": reading} if reading else {})
    return Subject(figure, kind, figure.image_path, image, scene)


def candidates(*drafts, about=None, needs="image", formats=PLENTY, seed=0):
    brief = Brief(about or subject(), needs, formats)
    reply = read_reply(Response(json.dumps({"questions": drafts}), "done"))
    assert not reply.problems
    return [candidate_of(one, brief, "openai/writer", seed) for one in reply.drafts]


def knowing(text, right="Ash"):
    """The response of a model that knows `right` to be the answer, and the only true filler of a statement."""
    if letter := re.search(rf"^([A-F])\. {right}$", text, re.MULTILINE):
        return f"I looked closely.\nAnswer: **{letter[1]}**"
    if statement := re.search(r"^True or false: (.*)$", text, re.MULTILINE):
        return str((right in statement[1]) != ("statement is wrong" in statement[1]))
    return f"Answer: {right}"
