"""Messages that end with a command to type next."""

import shlex
from typing import Any

import click

_TYPED = "chartmine.typed"


def command_line(*words: str) -> str:
    """The command works on the lake that the running one was given."""
    lake = click.get_current_context().params.get("lake")
    return shlex.join(["chartmine", *words, *(["--lake", lake] if lake else [])])


def next_line(*words: str) -> str:
    return f"Next: {command_line(*words)}"


def _names(context: click.Context) -> list[str]:
    """Of the command and the groups above it, without the program's."""
    return [*_names(context.parent), str(context.command.name)] if context.parent else []


class Advising(click.Command):
    """Spells out the command that gets past a `Mendable` error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_TYPED] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from storage.versions import Mendable

        try:
            return super().invoke(ctx)
        except Mendable as error:
            if error.first:
                line = next_line(*error.first)
            else:
                # Of a flag that is given twice, the last counts.
                line = f"Next: {shlex.join(['chartmine', *_names(ctx), *ctx.meta[_TYPED], *error.flags])}"
            raise click.ClickException(f"{error}\n{line}") from error
