"""The command line. Each command imports its parts when it runs, so that `--help` and `status` are quick."""

import logging
from typing import Any

import click

from chartmine.cli.airflow import airflow
from chartmine.cli.classify import classify
from chartmine.cli.crawl import crawl, prune
from chartmine.cli.describe import describe
from chartmine.cli.doctor import doctor
from chartmine.cli.eval import evaluate
from chartmine.cli.exam import exam
from chartmine.cli.export import export
from chartmine.cli.judge import judge
from chartmine.cli.literacy import literacy
from chartmine.cli.publish import publish
from chartmine.cli.read import read
from chartmine.cli.repair import repair
from chartmine.cli.report import report
from chartmine.cli.retrain import retrain
from chartmine.cli.review import review
from chartmine.cli.run import run
from chartmine.cli.score import score
from chartmine.cli.select import select
from chartmine.cli.sql import sql
from chartmine.cli.status import status
from chartmine.cli.train import train
from chartmine.cli.twins import twins
from chartmine.cli.versions import versions
from chartmine.errors import UsageError

_INTERRUPTED = "interrupted. Finished work is kept: run the same command to go on."


class _WrongUsage(click.ClickException):
    """One line, without the usage text that click's own error adds."""

    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise _WrongUsage(str(error)) from error
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except (Exception, KeyboardInterrupt) as error:
            # The second is what DuckDB makes of Ctrl-C.
            if isinstance(error, KeyboardInterrupt) or error.args == ("Query interrupted",):
                click.echo(err=True)
                raise click.ClickException(_INTERRUPTED) from error

            from chartmine.foreseen import message_for

            if (message := message_for(error)) is not None:
                raise click.ClickException(message) from error
            raise


@click.group(
    cls=_Commands,
    commands=[
        *(run, crawl, describe, prune, repair, status, sql, read, classify, retrain),
        *(select, review, export, versions, publish, airflow, doctor),
        *(exam, evaluate, score, judge, report, literacy, twins, train),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="chartmine")
def main() -> None:
    """Turn scientific papers into chart-question benchmarks with computed answers.

    Start with `chartmine run`, which needs no key and uses the bundled sample papers.
    """
    logging.basicConfig(format="%(message)s")
