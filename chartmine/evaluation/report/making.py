"""From the names of evaluations to their report."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.evaluation.report.comparisons import comparisons
from chartmine.evaluation.report.marking import Sitting, marked
from chartmine.evaluation.report.records import Measure, Missed, Report, Result
from chartmine.evaluation.report.results import result
from chartmine.evaluation.running import evaluations, find_evaluation, load
from chartmine.evaluation.scoring import Grades
from storage.lake import Lake
from storage.records.evaluations import Evaluation
from storage.versions import QuestionRow

# Decimal places of a share that tell two ranks apart. Sums in another order differ further out.
_RANK_DIGITS = 10


def _named(known: Sequence[Evaluation], name: str) -> list[Evaluation]:
    """One evaluation, else all of an exam or a version."""
    try:
        return [find_evaluation(known, name)]
    except UsageError:
        if found := [one for one in known if (one.exam or one.version) == name]:
            return found
        raise


def sittings(
    lake: Lake, names: Sequence[str], *, against: str | None = None, judge: str | None = None
) -> list[Sitting]:
    """Each evaluation once, scored now. With a `judge`, no other's judgements count."""
    known = evaluations(lake)
    chosen = {one.evaluation_id: one for name in names for one in _named(known, name)}
    grades = Grades.load(lake, judge)
    return [marked(load(lake, one, against), grades) for one in chosen.values()]


def _merits(result: Result) -> dict[Measure, float | None]:
    """In order of preference."""
    totals = result.totals
    return {
        "total": totals.total_rate.value,
        "composite": totals.composite_rate.value,
        "score": result.score.value,
    }


def _ranked(board: Sequence[Result]) -> list[Result]:
    """By the first measure that all the complete ones have. Equals share a rank."""
    complete = [one for one in board if not one.unanswered and one.score.value is not None]
    by = next(name for name in _merits(board[0]) if all(_merits(one)[name] is not None for one in complete))
    merit = {one.evaluation.evaluation_id: round(_merits(one)[by] or 0, _RANK_DIGITS) for one in complete}
    ranks = {name: 1 + sum(other > own for other in merit.values()) for name, own in merit.items()}
    ranked = [
        structs.replace(one, rank=rank, ranked_by=by)
        if (rank := ranks.get(one.evaluation.evaluation_id))
        else one
        for one in board
    ]
    return sorted(ranked, key=lambda one: (one.rank is None, one.rank, one.evaluation.name))


def _missed(row: QuestionRow) -> Missed:
    return Missed(
        question=row.question,
        format=row.format,
        options=row.options,
        key=row.answer or "",
        tolerance=row.tolerance,
        hidden_key=row.public_id is not None,
        category=row.category,
        origin=row.origin,
        review_state=row.review_state,
        image_path=row.image.in_lake if row.image else None,
        altered=row.altered,
        figure_number=row.figure_number,
        caption=row.caption,
        paper_id=row.paper_id,
        title=row.title,
        authors=row.authors,
        license=row.license,
    )


def report(sat: Sequence[Sitting], *, against: str | None = None, cutoff: date | None = None) -> Report:
    """`cutoff` stands in for every examinee's own. The usual condition's board comes first, and blind ones last."""
    boards = defaultdict(list)
    for one in sat:
        evaluation, condition = one.evaluation, one.evaluation.condition
        place = (not condition.image, len(condition.labels), condition.labels)
        boards[evaluation.exam or evaluation.version, evaluation.questions_id, place].append(one)
    results = [
        ranked
        for number, board in enumerate(sorted(boards), 1)
        for ranked in _ranked([result(one, number, cutoff) for one in boards[board]])
    ]
    by_id = {one.evaluation.evaluation_id: one for one in sat}
    ordered = [by_id[one.evaluation.evaluation_id] for one in results]
    wanted = {miss.question_id for one in results for miss in one.misses}
    rows = {one.row.question_id: one.row for sitting in ordered for one in sitting.questions}
    return Report(
        against=against,
        results=tuple(results),
        comparisons=tuple(comparisons(ordered, results)),
        questions={question_id: _missed(row) for question_id, row in rows.items() if question_id in wanted},
    )


def images(sat: Sequence[Sitting], question_ids: Collection[str]) -> dict[str, bytes]:
    """Without those that are lost."""
    found: dict[str, bytes] = {}
    for sitting in sat:
        lacking, lake = set(question_ids) - found.keys(), sitting.loaded.questions.lake
        rows = [one.row for one in sitting.questions if one.row.question_id in lacking]
        kept = {row.question_id for row in rows if row.image and lake.exists(row.image.in_lake)}
        # Asked for apart, since the others come from a packet or from shards, which fail as a whole.
        for part in filter(None, (kept, {row.question_id for row in rows} - kept)):
            found |= sitting.loaded.images(part)
    return found
