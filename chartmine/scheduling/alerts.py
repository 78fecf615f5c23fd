"""Alerts through Airflow's Apprise notifier, which reaches email, Slack, webhooks and many more."""

import logging

from airflow.sdk import Connection, Context
from airflow.sdk.exceptions import AirflowNotFoundException

CONNECTION = "chartmine_alerts"

_log = logging.getLogger(__name__)


def alert(context: Context) -> None:
    """Airflow calls it once a task's last try has failed."""
    try:
        Connection.get(CONNECTION)
    except AirflowNotFoundException:
        _log.warning("No alert was sent: there is no Connection named %s", CONNECTION)
        return
    # Importing Apprise would slow every parse of every DAG file.
    from airflow.providers.apprise.notifications.apprise import AppriseNotifier
    from apprise import NotifyType

    AppriseNotifier(
        apprise_conn_id=CONNECTION,
        notify_type=NotifyType.FAILURE,
        title="{{ ti.dag_id }}: {{ ti.task_id }} failed",
        # A task that was killed has no exception.
        body="{{ exception | default('The task was lost or killed.', true) }}\nRun: {{ ti.run_id }}",
    )(context)
