"""The tasks that the DAGs are made of. Each imports its work when it runs, so that a DAG file parses quickly."""

import json
import logging
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import msgspec
from airflow.sdk import Asset, Connection, TriggerRule, chain, conf, get_current_context, task, task_group
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException, AirflowSkipException

from chartmine.errors import UsageError
from chartmine.pipeline.stages import STAGES
from chartmine.scheduling import pools
from chartmine.scheduling.alerts import alert
from chartmine.scheduling.report import StageReport
from chartmine.settings import Settings, load_settings
from storage.records.ids import content_id
from vision_models.access import KEY_VARIABLES

SOURCES = Asset("chartmine_sources")
"""Updated by each crawl."""
DAG_DEFAULTS: dict[str, Any] = {
    "tags": ["chartmine"],
    "catchup": False,
    "max_active_runs": 1,
    "default_args": {
        "owner": "chartmine",
        "retries": 2,
        "execution_timeout": timedelta(hours=2),
        "on_failure_callback": alert,
    },
}
# At arXiv's pace this is about 7,000 papers of a venue. A crawl that is cut off goes on in its next try.
_CRAWL: dict[str, Any] = {"pool": pools.ARXIV, "outlets": [SOURCES], "execution_timeout": timedelta(hours=12)}
# A batch can take tens of thousands of calls.
_ASKING: dict[str, Any] = {"pool": pools.MODELS, "execution_timeout": timedelta(hours=12)}
_GROUP = "process"
# TriggerDagRunOperator adds this key to the conf where OpenLineage is on.
_LINEAGE = "openlineage"

_log = logging.getLogger(__name__)


@contextmanager
def _settings() -> Iterator[Settings]:
    """A wrong setting or parameter fails the task at once, since another try would meet it too."""
    try:
        yield load_settings(lake=_params().get("lake"))
    except UsageError as error:
        raise AirflowFailException(str(error)) from error


def _params() -> dict[str, Any]:
    """Airflow adds any key of a run's conf to them, so a misspelt `hide_test_keys` would go unnoticed."""
    context = get_current_context()
    params, declared = context["params"], list(context["dag"].params)
    if unknown := sorted(params.keys() - {*declared, _LINEAGE}):
        raise AirflowFailException(
            f"no parameter {unknown[0]!r}: this DAG takes {', '.join(declared) or 'none'}"
        )
    return {name: params[name] for name in declared}


def _run_id() -> str:
    """The same in all of a run's tasks, which therefore share one budget and one row in `runs`."""
    run = get_current_context()["dag_run"]
    return content_id(run.dag_id, run.run_id, run.run_after.timestamp())


def _variables(settings: Settings) -> dict[str, str]:
    """The environment, with each key that a Connection holds."""
    variables = dict(os.environ)
    usual = [name for names in KEY_VARIABLES.values() for name in names]
    for name in filter(None, [*usual, *(profile.key_variable for profile in settings.models.values())]):
        with suppress(AirflowNotFoundException):
            if key := Connection.get(f"chartmine_{name.lower()}").password:
                variables[name] = key
    return variables


def _leave(key: str, record: msgspec.Struct, problem: str | None) -> None:
    """A returned value would be lost when the task fails."""
    value = msgspec.to_builtins(record)
    _log.info("%s: %s", key, json.dumps(value, indent=1))
    get_current_context()["ti"].xcom_push(key, value)
    if problem:
        raise AirflowFailException(problem)


@task(**_CRAWL, priority_weight=10)
def crawl_categories() -> dict[str, Any]:
    from chartmine.scheduling import crawling

    with _settings() as settings:
        return crawling.fetch(crawling.nightly_query(settings, _params()), settings)


@task
def list_venue_years() -> list[dict[str, Any]]:
    from chartmine.scheduling import crawling

    with _settings():
        return crawling.venue_queries(_params())


@task(**_CRAWL, map_index_template="{{ task.op_kwargs.query.venues[0] }} {{ task.op_kwargs.query.years[0] }}")
def crawl_venue(query: dict[str, Any]) -> dict[str, Any]:
    from chartmine.scheduling import crawling

    with _settings() as settings:
        return crawling.fetch(query, settings, _params()["dry_run"])


@task
def check_freshness() -> None:
    from chartmine.scheduling import crawling

    with _settings() as settings:
        crawling.check_freshness(settings)


@task
def compact_tables() -> None:
    from chartmine.scheduling import crawling

    with _settings() as settings:
        crawling.compact(settings)


@task
def prune_sources() -> dict[str, int]:
    from chartmine.scheduling import crawling

    with _settings() as settings:
        return msgspec.structs.asdict(crawling.prune_sources(settings, _params()["keep_days"]))


@task
def list_reviewers() -> list[str]:
    return list(_params()["reviewers"])


# One at a time, since two that lease at once want the same questions.
@task(max_active_tis_per_dag=1, map_index_template="{{ task.op_kwargs.reviewer }}")
def pull_review_batch(reviewer: str) -> list[str]:
    from chartmine.scheduling import reviewing

    with _settings() as settings:
        written = reviewing.pull_batch(reviewer, _params(), settings, _run_id())
    if not written:
        raise AirflowSkipException(f"nothing is left for {reviewer}")
    return list(written.files)


@task(task_id="find_batches")
def find_folder_batches() -> list[str]:
    from chartmine.scheduling import processing

    with _settings() as settings:
        return processing.folder_batches(_params()["source"], settings, conf.getint("core", "max_map_length"))


@task(task_id="find_batches")
def find_crawled_batches() -> list[str]:
    from chartmine.scheduling import processing

    with _settings() as settings:
        return processing.crawled_batches(settings, conf.getint("core", "max_map_length"))


# `summarise` sends one alert for all batches. Later stages go first, so that a long run gives questions early.
@task(on_failure_callback=None, weight_rule="upstream")
def _run_stage(stage: str, batch: str) -> None:
    asks = any(known.needs_model for known in STAGES if known.name == stage)
    report = StageReport(stage)
    # Celery's processes are daemons, which may start no children. Ours leave with their parent by themselves.
    multiprocessing.current_process().daemon = False
    with _settings() as settings:
        # With nothing to ask, the import would be most of the task's time.
        if settings.model or not asks:
            from chartmine.scheduling import processing

            report = processing.run_stage(
                stage, batch, settings, _run_id(), _variables(settings) if asks else {}
            )
    _leave("report", report, report.problem)


@task_group(group_id=_GROUP)
def _stages(batch: str) -> None:
    """One batch of papers. A stage takes the papers that are ready for it, even if the one before failed."""
    chain(
        *(
            _run_stage.override(
                task_id=stage.name,
                trigger_rule=TriggerRule.ALL_DONE if stage.needs else TriggerRule.ALL_SUCCESS,
                **(_ASKING if stage.needs_model else {"pool": pools.CPU}),
            )(stage.name, batch)
            for stage in STAGES
        )
    )


@task(task_id="summarise", trigger_rule=TriggerRule.ALL_DONE)
def _summarise() -> None:
    from chartmine.scheduling import processing

    context = get_current_context()
    keys = context["ti"].xcom_pull("find_batches", map_indexes=-1)
    if keys is None:
        raise AirflowFailException("the papers could not be listed: see find_batches")
    pulled = context["ti"].xcom_pull([f"{_GROUP}.{stage.name}" for stage in STAGES], key="report")
    reports = msgspec.convert(list(filter(None, pulled)), list[StageReport])
    with _settings() as settings:
        summary = processing.summarise(keys, reports, settings, _run_id(), context["dag_run"].run_after)
    _leave("summary", summary, summary.problem)


def process(batches: Any) -> None:
    """Take each batch through every stage, and sum up."""
    stages: Any = _stages.expand(batch=batches)
    # It waits for every stage, since one in the middle may be cleared without those after it.
    chain(list(stages), _summarise())


@task(execution_timeout=timedelta(hours=12))
def export_version() -> str:
    from chartmine.scheduling import exporting

    with _settings() as settings:
        return exporting.export_version(_params(), settings, get_current_context()["dag_run"].run_after)


@task
def verify_version(name: Any) -> dict[str, Any]:
    from chartmine.scheduling import exporting

    with _settings() as settings:
        return exporting.verify_version(name, settings)


@task(pool=pools.MODELS, execution_timeout=timedelta(hours=48))
def train_round() -> None:
    from chartmine.scheduling import training

    run_at = get_current_context()["dag_run"].run_after
    with _settings() as settings:
        outcome = training.next_round(_params(), settings, _run_id(), run_at, _variables(settings))
    _leave("outcome", outcome, None)
    if outcome.rounds[-1].logged_at < run_at:
        raise AirflowSkipException(outcome.stopped)
