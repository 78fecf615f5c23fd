"""How the reading rules on a lake's computed questions, given only their words, with right and with wrong keys.

python -m benchmarks.data_supervisor LAKE VERSION
"""

import sys
from collections import Counter

from msgspec.structs import replace

from chartmine.training.examining import exam_for
from chartmine.training.made_answers import made_answers
from chartmine.training.plan import Plan
from chartmine.training.pool import open_pool
from qa_generation.checks.findings import Contradicted, Unchecked
from qa_generation.checks.wording import key_from_words
from qa_generation.computed.view import Scene
from storage.lake import Lake
from storage.records.questions import Question
from storage.versions import open_version


def verdict(question: Question, scene: Scene) -> str:
    try:
        key_from_words(question, scene)
    except (Contradicted, Unchecked) as outcome:
        return type(outcome).__name__.lower()
    return "confirmed"


def main(url: str, name: str) -> None:
    lake, counts = Lake(url), Counter[tuple[str, str]]()
    version = open_version(name, lake.location)
    with open_pool(lake, version, exam_for(lake, version, Plan(version=name))) as pool:
        made = list(made_answers(list(pool.rows()), 0))
        subjects = pool.subjects(sorted({one.question.figure_id for one in made}))
    scenes = {subject.figure.figure_id: subject.scene for subject in subjects}
    for one in made:
        for truth, answer in (("right", one.right), ("wrong", one.wrong)):
            question = replace(one.question, template=None, evidence=None, answer=answer)
            counts[truth, verdict(question, scenes[question.figure_id])] += 1
    for (truth, found), count in sorted(counts.items()):
        print(f"{truth} keys {found}: {count} of {len(made)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
