"""Opens the models that the settings name, for one run or for one task of it."""

from collections.abc import Mapping, Sequence

from chartmine.errors import UsageError
from chartmine.pipeline.stages import Stage
from chartmine.settings import Settings
from storage.lake import Lake
from vision_models import Budget, Models, Profile, Session


def _names(stage: Stage, settings: Settings) -> list[str]:
    if not (stage.needs_model and settings.model):
        return []
    return [settings.model, *([settings.checker] if settings.checker and "checker" in stage.settings else [])]


def voices(stage: Stage, settings: Settings) -> list[object]:
    """The parts of its models' profiles that change a stage's rows."""
    profiles = [settings.models.get(name, Profile()) for name in _names(stage, settings)]
    return [(profile.voice, profile.max_tokens) for profile in profiles]


def check_usage(settings: Settings, dry_run: bool) -> None:
    if dry_run and not settings.model:
        raise UsageError("--dry-run estimates what a model would cost, so it needs --model")


def run_budget(lake: Lake, settings: Settings, run_id: str) -> Budget:
    """It counts what a scheduler's earlier tasks of the run have spent."""
    if settings.budget is None:
        return Budget()
    with lake.snapshot() as snapshot:
        rows = snapshot.database.execute("SELECT spend FROM runs WHERE run_id = ?", [run_id]).fetchall()
    return Budget(settings.budget, float(rows[0][0]) if rows else 0.0)


def open_models(
    lake: Lake,
    stages: Sequence[Stage],
    settings: Settings,
    run_id: str,
    dry_run: bool,
    variables: Mapping[str, str],
) -> Models:
    """A missing key or price shows now, and not after the stages that need no model."""
    models = Models(
        Session(
            lake.location,
            settings.models,
            variables,
            run_id=run_id,
            budget=run_budget(lake, settings, run_id),
            batch=settings.batch,
            dry_run=dry_run,
        )
    )
    for stage in stages:
        for name in _names(stage, settings):
            models.open(name)
    return models
