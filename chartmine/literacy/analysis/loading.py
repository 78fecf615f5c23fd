"""From a lake's evaluations to the table of trials."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.report.forms.cells import short_model
from chartmine.evaluation.running import load
from chartmine.evaluation.scoring import score
from chartmine.literacy.analysis.trials import Trial
from chartmine.literacy.experiments import Experiment, Sat, experiments_sat
from chartmine.literacy.items import BY_TEMPLATE
from storage.lake import Lake
from storage.records.ids import content_id

_SHORT_ID = 6


class Table(Struct, frozen=True):
    seed: int
    trials: list[Trial]
    warnings: list[str]


def _of_one_seed(lake: Lake, seed: int | None) -> list[Sat]:
    if not (sat := experiments_sat(lake)):
        raise UsageError("no model has taken the literacy test: run `chartmine literacy run --model MODEL`")
    seeds = sorted({one.seed for one in sat})
    listed = ", ".join(map(str, seeds))
    if seed is None and len(seeds) > 1:
        raise UsageError(f"the lake has results for the seeds {listed}: choose one with --seed")
    if seed not in (None, *seeds):
        raise UsageError(f"no model has taken the test of seed {seed}: the lake has results for {listed}")
    return [one for one in sat if seed in (None, one.seed)]


def _of_models(sat: list[Sat], models: Sequence[str]) -> list[Sat]:
    known = list(dict.fromkeys(one.evaluation.examinee for one in sat))
    for model in models:
        if not any(model in (name, short_model(name)) for name in known):
            raise UsageError(
                f"{model!r} has not taken the test of seed {sat[0].seed}: {', '.join(known)} did"
            )
    chosen = {name for name in known if not models or {name, short_model(name)} & {*models}}
    return [one for one in sat if one.evaluation.examinee in chosen]


def _names(sat: Sequence[Sat]) -> list[str]:
    """The last part of each model's name where that is enough. One model with two profiles is two examinees."""
    examinees = {(one.evaluation.examinee, content_id(one.evaluation.profile)) for one in sat}
    shorts = Counter(short_model(name) for name in {name for name, _ in examinees})
    profiles = Counter(name for name, _ in examinees)

    def name_of(one: Sat) -> str:
        name, profile = one.evaluation.examinee, content_id(one.evaluation.profile)[:_SHORT_ID]
        shown = short_model(name) if shorts[short_model(name)] == 1 else name
        return shown if profiles[name] == 1 else f"{shown}.{profile}"

    return [name_of(one) for one in sat]


def table(lake: Lake, seed: int | None, models: Sequence[str]) -> Table:
    sat = _of_models(_of_one_seed(lake, seed), models)
    newest: dict[tuple[str, Experiment], Sat] = {}
    trials, warnings = [], []
    for model, one in zip(_names(sat), sat, strict=True):
        if older := newest.get((model, one.experiment)):
            warnings.append(f"{older.evaluation.name} is left out for the newer {one.evaluation.name}.")
        newest[model, one.experiment] = one
    for (model, experiment), one in newest.items():
        loaded = load(lake, one.evaluation)
        for answered in loaded.answers:
            answer, item = answered.answer, BY_TEMPLATE[str(answered.question.template)]
            trials.append(Trial(model, experiment, item, answer, score(answer.response, answered.key)))
        if missing := len(loaded.missing):
            warnings.append(
                f"{model} ({experiment.label}): {missing:,} of {missing + len(loaded.answers):,} answers are "
                "missing, and the rates are of those given."
            )
    if not trials:
        raise UsageError(f"the test of seed {sat[0].seed} has no answers yet")
    return Table(sat[0].seed, trials, warnings)
