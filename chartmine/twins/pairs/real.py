"""The pairs of an evaluation on real figures, by the scoring rules of every other question."""

from chartmine.crawl.licenses import may_share, short_name
from chartmine.evaluation.report.forms.cells import condition_text, subject
from chartmine.evaluation.report.marking import Marked, Sitting, mean_credit
from chartmine.evaluation.report.results import usage
from chartmine.twins.pairs.matching import matched
from chartmine.twins.pairs.records import Attempt, Half, Pair, Result
from chartmine.twins.pairs.tally import Tally, all_right

_GENERATED = "literacy-"
"""How the id of a synthetic paper begins."""


def _half(one: Marked) -> Half:
    row = one.row
    author = f", by {row.authors[0]}{' et al' if row.authors[1:] else ''}" if row.authors else ""
    return Half(
        question_id=row.question_id,
        question=row.question,
        options=row.options,
        key=one.key.answer,
        chance=one.chance,
        attempts=tuple(
            Attempt(
                rotation=mark.answer.rotation,
                repeat=mark.answer.repeat,
                response=mark.answer.response,
                right=bool(mark.score.correct),
                read_as=mark.read_as,
                cut_off=mark.answer.finish == "truncated",
            )
            for mark in one.marks
        ),
        credit=(
            f"Figure {row.figure_number} of {row.paper_id}{author}. Licence: {short_name(row.license) or 'unknown'}."
        ),
        may_share=may_share(row.license),
        hidden_key=row.public_id is not None,
    )


def real_result(sitting: Sitting) -> Result:
    asked = {
        one.question.question_id: one.question for one in (*sitting.loaded.answers, *sitting.loaded.missing)
    }
    matches, unpaired = matched(asked.values())
    scored = [one for one in sitting.questions if one.complete and one.credit is not None]
    halves = {one.row.question_id: _half(one) for one in scored}
    pairs = [
        Pair(
            paper_id=one.original.paper_id,
            family_id=one.original.family_id,
            edit=one.edit,
            effect=one.effect,
            chart_types=one.original.chart_types or (one.original.kind or "unknown",),
            original=one.original.question_id,
            twin=one.twin.question_id,
            passed=all_right(halves[one.original.question_id], halves[one.twin.question_id]),
        )
        for one in sorted(matches, key=lambda one: one.edit)
        if one.original.question_id in halves and one.twin.question_id in halves
    ]
    untouched = (one for one in scored if not (one.row.variant_id or one.row.paper_id.startswith(_GENERATED)))
    return Result(
        examinee=sitting.evaluation.examinee,
        evaluation=sitting.evaluation,
        subject=subject(sitting.evaluation),
        condition=condition_text(sitting.evaluation.condition),
        real=True,
        untouched=mean_credit(untouched),
        incomplete=len(matches) - len(pairs),
        unpaired=unpaired,
        usage=usage([mark.answer for mark in sitting.marks]),
        **Tally(pairs, halves).measures(),
    )
