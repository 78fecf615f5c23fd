"""Putting a twin test to models, with a record of exactly what each was sent."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from chartmine.evaluation.exams.folders import listed
from chartmine.evaluation.running.job import Order, Outcome, Watch, evaluate
from chartmine.evaluation.running.register import stored_answers
from chartmine.evaluation.running.trials import trials
from chartmine.settings import Settings
from chartmine.twins.tables.showing import Showing
from storage.lake import Lake
from storage.records.evaluations import Evaluation
from storage.versions.manifest import File, encode
from vision_models import Profile
from vision_models.prompt import prepare


class _Submitted(Struct, frozen=True):
    case_id: str
    system: str
    text: str
    images: tuple[File, ...]
    responses: list[str]


class _Record(Struct, frozen=True):
    evaluation: Evaluation
    requests: list[_Submitted]


def _record(lake: Lake, showing: Showing, evaluation: Evaluation) -> None:
    """Keeps the model's id and settings, each request after its profile's resizing, and the responses."""
    profile, answers = msgspec.convert(evaluation.profile, Profile), stored_answers(lake, evaluation)
    folder, requests = showing.test.folder, []
    for row in showing.rows(images=True):
        sent = prepare(next(trials(row, evaluation.condition)).request(showing.instructions), profile)
        images = {f"submitted/{hashlib.sha256(data).hexdigest()}.png": data for data in sent.images}
        for path, data in images.items():
            lake.location.write(f"{folder}/{path}", data)
        responses = [answers[slot].response for slot in sorted(answers) if slot[0] == row.question_id]
        requests.append(_Submitted(row.question_id, sent.system, sent.text, listed(images), responses))
    lake.location.write(
        f"{folder}/models/{evaluation.evaluation_id}.json", encode(_Record(evaluation, requests))
    )


def ask(lake: Lake, showings: Sequence[Showing], order: Order, settings: Settings, watch: Watch) -> Outcome:
    outcome = evaluate(lake, showings, order, settings, watch=watch)
    by_id = {showing.questions_id: showing for showing in showings}
    for one in () if order.dry_run else outcome.progress:
        _record(lake, by_id[one.evaluation.questions_id], one.evaluation)
    return outcome
