"""`chartmine doctor`."""

import os
import shutil
from importlib.util import find_spec

import click
import msgspec

from chartmine.cli.options import json_option
from chartmine.settings import load_settings

_EXTRAS = (
    ("airflow", "airflow", "the DAGs"),
    ("s3fs", "s3", "a lake at an s3:// URL"),
    ("transformers", "local", "--model hf/NAME"),
    ("peft", "train", "chartmine train, and its adapters as models"),
)


class _Part(msgspec.Struct, frozen=True):
    name: str
    present: bool
    unlocks: str
    install: str


def _key(names: tuple[str, ...], unlocks: str) -> _Part:
    present = any(os.environ.get(name, "").strip() for name in names)
    return _Part(names[0], present, unlocks, f"set {' or '.join(names)} to a key from the provider")


def _parts() -> list[_Part]:
    from classifiers.download import ENCODER, encoder_path
    from extractors.programs import PROGRAMS
    from vision_models.access import KEY_VARIABLES

    download = "`chartmine run` downloads it (88 MB) from Hugging Face, with no key"
    return [
        *(_Part(p.name, shutil.which(p.name) is not None, p.unlocks, p.install) for p in PROGRAMS),
        _Part(ENCODER, encoder_path().exists(), "the kind of each graphic", download),
        *(
            _Part(
                module,
                find_spec(module) is not None,
                unlocks,
                f"in chartmine's checkout: pip install '.[{extra}]'",
            )
            for module, extra, unlocks in _EXTRAS
        ),
        *(_key(names, f"--model {provider}/NAME") for provider, names in KEY_VARIABLES.items()),
        *(
            _key((profile.key_variable,), f"--model {name}")
            for name, profile in load_settings().models.items()
            if profile.key_variable
        ),
    ]


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Show which optional parts are present, what each unlocks and how to get it."""
    parts = _parts()
    if as_json:
        click.echo(msgspec.json.encode(parts))
        return
    width = max(len(part.name) for part in parts)
    for part in parts:
        click.echo(f"{'ok' if part.present else 'missing':<8} {part.name:<{width}}  {part.unlocks}")
        if not part.present:
            click.echo(f"{'':<8} {'':<{width}}  {part.install}")
    click.echo("No key is needed without --model.")
