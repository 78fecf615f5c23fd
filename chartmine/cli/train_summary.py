"""A training for the terminal, after SCI-CQA's Table 4."""

from collections.abc import Iterator, Sequence

from chartmine.cli.columns import table
from chartmine.training.job import Outcome
from chartmine.wording import counted
from storage.records.training import Round, Share

_COLUMNS = {"choice": "Choice", "true_false": "True/false", "open": "Open", "composite": "Composite"}
_GROUPS = {"all": "All figures", "data_chart": "Data charts", "flowchart": "Flowcharts"}
_WAYS = {"with_key": "given the key", "with_figure": "given the figure"}
_CAUSES = {
    "malformed": "malformed",
    "duplicate": "repeated",
    "contradicts_reading": "contradicted by the data",
    "low_score": "failed by the scorer",
    "second_model_differs": "answered otherwise by the supervisor",
    "second_model_unclear": "not answered by the supervisor",
    "call_failed": "lost to a failed call",
}


def _cell(share: Share | None, sign: str = "") -> str:
    if share is None:
        return ""
    return f"{100 * share.value:{sign}.1f} ({100 * share.low:{sign}.0f} to {100 * share.high:{sign}.0f})"


def _stage(one: Round) -> str:
    return {"base": "Untrained", "seed": "Seed", "loop": f"Round {one.number}"}[one.stage]


def _table(rounds: Sequence[Round], group: str) -> Iterator[str]:
    first = rounds[0].scores[group]
    names, whole = [name for name in _COLUMNS if name in first], first["composite"]
    head, rows = ["", *(_COLUMNS[name] for name in names), "Gain" if group == "all" else ""], []
    for one in rounds:
        gain = one.gain if group == "all" else None
        rows.append([_stage(one), *(_cell(one.scores[group][name]) for name in names), _cell(gain, "+")])
    rows.append(["Guessing", *(f"{100 * (first[name].chance or 0):.1f}" for name in names), ""])
    yield f"{_GROUPS[group]}: {counted(whole.questions, 'question')} from {counted(whole.papers, 'paper')}"
    yield from table(head, rows)[1:]
    yield ""


def _seed(one: Round) -> Iterator[str]:
    counts = one.counts
    questions, figures, papers = (
        counted(counts[f"{noun}s"], noun) for noun in ("question", "figure", "paper")
    )
    yield f"Seed: {questions} on {figures} from {papers}."
    for way, found in one.agreement.items():
        yield (
            f"The scorer, {_WAYS[way]}, agrees with the computed truth on {_cell(found['all'])} of "
            f"{2 * found['all'].questions:,} answers: on {found['right'].value:.0%} of the right half and "
            f"{found['wrong'].value:.0%} of the wrong."
        )


def _round(one: Round) -> str:
    counts = one.counts
    accepted = (
        f"accepted {counts['accepted']:,} ({counts['accepted_and_confirmed']:,} confirmed by the data)"
        if counts["accepted"]
        else "accepted nothing, so it did not train"
    )
    causes = ", ".join(f"{counts[cause]:,} {words}" for cause, words in _CAUSES.items() if counts.get(cause))
    written = f"{_stage(one)} wrote {counted(counts['written'], 'question')} on {counted(counts['figures'], 'figure')}"
    return f"{written} and {accepted}.{f' Turned down: {causes}.' if causes else ''}"


def summary(outcome: Outcome) -> Iterator[str]:
    base, seed, *later = outcome.rounds
    yield f"Exam {outcome.exam}, in percent with 95% intervals."
    yield "The seed's gain is over the untrained model, and a round's over the best trained stage before it."
    yield ""
    groups = [group for group in _GROUPS if group in base.scores]
    for group in groups if len(groups) > 2 else groups[:1]:
        yield from _table(outcome.rounds, group)
    yield from _seed(seed)
    yield from map(_round, later)
    if outcome.unplaced_papers:
        yield (
            f"Papers with charts that have no split, and were not used: {outcome.unplaced_papers:,}. An export with "
            "--content triplets gives them one."
        )
    yield f"Stopped: {outcome.stopped}."
    if (
        max(one.scores["all"]["composite"].value for one in (seed, *later))
        <= base.scores["all"]["composite"].value
    ):
        yield "No trained annotator beats the untrained model."
    yield f"Best annotator: {outcome.best}"
    if outcome.scorer:
        yield f"Scorer: {outcome.scorer}"
