"""Judging a template by a random sample of its questions."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.review.rates import Rate, rate
from chartmine.review.records import Refused
from storage.lake import Lake, Snapshot
from storage.records.reviews import Ruling, SpotCheck

# A sample speaks for the questions that it was drawn from. Those must be at least this share of today's.
_LEAST_COVERED = 0.5
# Questions that were reviewed already stay in the draw: the doubtful are reviewed first, so the rest look too good.
_POPULATION = """
    SELECT template, question_id FROM questions WHERE origin = 'computed' AND variant_id IS NULL
        AND template IS NOT NULL
        AND paper_id NOT IN (SELECT paper_id FROM papers WHERE withdrawn)
"""
_SAMPLES = f"""
    WITH sampled AS (SELECT template, population, unnest(question_ids) AS question_id FROM spot_checks),
    counted AS (
        SELECT template, min(population) AS drawn_from, count(review_state) AS size,
            count(*) FILTER (review_state IN ('reviewed', 'rejected', 'replaced')) AS decided,
            count(*) FILTER (review_state IN ('rejected', 'replaced')) AS errors
        FROM sampled LEFT JOIN review_states USING (question_id) GROUP BY template
    )
    SELECT template, coalesce(questions, 0), drawn_from, size, decided, errors,
        template IN (SELECT subject FROM rulings WHERE ruling = 'accept_template')
    FROM counted LEFT JOIN (SELECT template, count(*) AS questions FROM ({_POPULATION})
        GROUP BY template) USING (template)
    ORDER BY template
"""


class Sample(Struct, frozen=True):
    template: str
    questions: int
    """The template's questions now."""
    drawn_from: int
    size: int
    """Sampled questions that the lake still has."""
    errors: Rate
    """Rejected or edited, of those that are decided."""
    accepted: bool


def samples(snapshot: Snapshot) -> list[Sample]:
    if not snapshot.database.execute("FROM spot_checks LIMIT 1").fetchall():
        return []
    return [
        Sample(template, questions, drawn_from, size, rate(errors, decided), accepted)
        for template, questions, drawn_from, size, decided, errors, accepted in snapshot.database.execute(
            _SAMPLES
        ).fetchall()
    ]


def draw(lake: Lake, templates: Sequence[str], size: int) -> list[SpotCheck]:
    """With no template named, for all. The lot is a hash of the id, so drawing again cannot find a kinder sample."""
    with lake.snapshot() as snapshot:
        found = snapshot.database.execute(
            f"SELECT template, arg_min(question_id, md5('spot check ' || question_id), ?), count(*) "
            f"FROM ({_POPULATION}) GROUP BY template ORDER BY template",
            [size],
        ).fetchall()
    if unknown := sorted(set(templates) - {template for template, *_ in found}):
        raise UsageError(f"the lake has no computed question of the template {unknown[0]!r}")
    now = datetime.now(UTC)
    drawn = [
        SpotCheck(template, tuple(ids), population, now)
        for template, ids, population in found
        if template in templates or not templates
    ]
    if drawn:
        lake.append(drawn)
    return drawn


def objection(sample: Sample, max_error: float) -> str | None:
    """Why the sample cannot support accepting its template."""
    errors = sample.errors
    if errors.of < sample.size or errors.high is None:
        return f"only {errors.of} of the {sample.size} sampled questions are decided"
    if sample.drawn_from < _LEAST_COVERED * sample.questions:
        return f"it has grown from {sample.drawn_from:,} to {sample.questions:,} questions since the draw: draw again"
    if errors.high > max_error and errors.of < sample.questions:
        return (
            f"with {errors.count} wrong of {errors.of}, the error rate may be as high as {errors.high:.1%}, "
            f"which is over {max_error:.1%}"
            + (": draw a larger sample" if errors.count < max_error * errors.of else "")
        )
    if errors.count > max_error * errors.of:
        return f"{errors.count} of its {errors.of} questions are wrong, which is over {max_error:.1%}"
    return None


def accept(lake: Lake, templates: Sequence[str], max_error: float) -> list[Sample]:
    """All of them, or none."""
    with lake.snapshot() as snapshot:
        found = {sample.template: sample for sample in samples(snapshot)}
    for template in templates:
        why = objection(found[template], max_error) if template in found else "it has no sample yet"
        if why:
            raise Refused(f"cannot accept {template}: {why}")
    now, chosen = datetime.now(UTC), [found[template] for template in dict.fromkeys(templates)]
    lake.append(
        [Ruling("accept_template", one.template, True, f"spot check: {one.errors}", now) for one in chosen]
    )
    return chosen
