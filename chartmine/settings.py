"""Settings: flags first, then `CHARTMINE_*` variables, then `chartmine.toml` in the working folder."""

import difflib
import hashlib
import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from chartmine.errors import UsageError
from vision_models.profile import Profile, split_name

_FILE = Path("chartmine.toml")
_LISTS = ("review_leads", "nightly_categories", "nightly_licenses")
_BACKSLASHES = "Text with backslashes, such as a Windows path, needs 'single quotes'"
_PROPORTIONS = re.compile(":".join([r" *\d{1,9}(\.\d+)? *"] * 3))
_Url = Annotated[str, Meta(pattern=r"^https?://[\w.\[\]:@-]+(/[!-~]*)?\Z")]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    lake: Annotated[str, Meta(min_length=1)] = "lake"
    workers: Annotated[int, Meta(ge=1)] | None = None
    """Worker processes. None: one for each core."""
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 90
    """Seconds that one step (a paper's TeX, one graphic's rendering) may take before its worker is killed."""
    seed: int = 0
    questions_per_figure: Annotated[int, Meta(ge=1)] = 15
    questions_per_paper: Annotated[int, Meta(ge=1)] = 150
    written_per_figure: Annotated[int, Meta(ge=1)] | None = None
    """A model's own cap on one figure, so that it can cost less with no computed question lost."""
    formats: str = "5:4:1"
    """The proportions of multiple-choice, true/false and open questions."""
    where: str | None = None
    """An SQL condition on `figures` and `papers`. Only the figures that meet it get questions."""
    head: str | None = None
    """A file from `chartmine retrain`, to classify with in place of the shipped head."""
    model: str | None = None
    """`provider/name`. Without one, the stages that need a model are skipped."""
    checker: str | None = None
    """The model that checks what `model` wrote. Default: the same one."""
    models: dict[str, Profile] = {}
    """Profiles, by the model's name."""
    budget: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    """The most US dollars that one run may spend."""
    batch: bool = False
    """Whether hosted models are asked through their half-price batch interfaces."""
    batch_wait: Annotated[float, Meta(ge=0, le=1e7)] = 86_400
    """Seconds that one run waits for batch jobs. A later run collects those that take longer."""
    contact: Annotated[str, Meta(pattern=r"^[!-~]+@[!-~]+\Z")] | None = None
    """An email address. A crawl sends it, so that a service can write to you before it blocks you."""
    arxiv_url: _Url = "https://export.arxiv.org"
    """Sources are at `/src/ID` under it."""
    arxiv_oai_url: _Url = "https://oaipmh.arxiv.org/oai"
    arxiv_api_url: _Url = "https://export.arxiv.org/api/query"
    arxiv_delay: Annotated[float, Meta(ge=0, le=600)] = 3
    """Seconds between requests. arXiv's terms ask for three: go lower only on a mirror of your own."""
    dblp_url: _Url = "https://sparql.dblp.org/sparql"
    dblp_delay: Annotated[float, Meta(ge=0, le=600)] = 10
    """Seconds between requests to DBLP."""
    max_source_mb: Annotated[float, Meta(gt=0, le=1024)] = 200
    """MiB. A larger source is recorded and left."""
    review_leads: str = ""
    """The reviewers who may adjudicate, between commas."""
    review_blind: bool = False
    """Whether every reviewer must answer before the key is shown."""
    review_double_share: Annotated[float, Meta(ge=0, le=1)] = 0
    """The share of figures whose questions go to two reviewers."""
    review_check_share: Annotated[float, Meta(ge=0, le=0.5)] = 0
    """The share of computed questions that a reviewer is shown with a key made wrong on purpose."""
    review_batch: Annotated[int, Meta(ge=1, le=1000)] = 20
    """Questions leased to a reviewer at once. The last figure is taken whole."""
    review_lease_minutes: Annotated[float, Meta(gt=0, le=1e6)] = 30
    """A batch that is idle for this long goes back to the queue."""
    review_dir: str | None = None
    """The folder of the review queue, on a local disk. None: in the lake, or for a URL in the user's state folder."""
    nightly_categories: str | None = None
    """What Airflow crawls each night, between commas. This and the settings below are for the DAGs alone."""
    nightly_licenses: str | None = None
    nightly_limit: Annotated[int, Meta(ge=1)] | None = None
    """The most sources in one night."""
    nightly_cron: str = "0 5 * * *"
    """In UTC."""
    stale_hours: Annotated[float, Meta(gt=0, le=1e5)] = 30
    """A category that has not been crawled to its end for this long raises an alert."""
    task_papers: Annotated[int, Meta(ge=1)] = 100
    """Papers in the batch of one task."""
    max_failure_share: Annotated[float, Meta(ge=0, le=1)] = 0.25
    """A batch in which a greater share of the papers fails is a failed task."""
    keep_source_days: Annotated[float, Meta(ge=0, le=1e5)] | None = None
    """Older sources are deleted once extracted. None: they are kept."""

    def __post_init__(self) -> None:
        for name in (self.model, self.checker, *self.models):
            if name is not None:
                split_name(name)
        if not _PROPORTIONS.fullmatch(self.formats) or not any(self.mix):
            raise ValueError(f"`formats` is choice:true_false:open, such as 5:4:1, and not {self.formats!r}")

    @property
    def recorded(self) -> dict[str, object]:
        """For the `runs` table. A URL may hold credentials, and a lake may be shared without its owner's address."""
        fields = msgspec.structs.asdict(self)
        return {
            name: fields[name]
            for name in fields
            if name not in ("lake", "contact") and not name.endswith("_url")
        }

    @property
    def head_hash(self) -> str | None:
        """Its content keys the classify stage, so that a head retrained in place is noticed."""
        if self.head and not Path(self.head).is_file():
            raise UsageError(f"the `head` setting names no file: {self.head}")
        return hashlib.sha256(Path(self.head).read_bytes()).hexdigest() if self.head else None

    @property
    def written_cap(self) -> int:
        return self.written_per_figure or self.questions_per_figure

    @property
    def mix(self) -> tuple[float, float, float]:
        choice, true_false, open_ended = map(float, self.formats.split(":"))
        return choice, true_false, open_ended


def _check_names(table: dict[str, Any], known: Collection[str], where: str = "") -> None:
    for name, value in table.items():
        if name not in known:
            near = difflib.get_close_matches(name.lower().replace("-", "_"), known, n=1, cutoff=0.7)
            if where and name in Settings.__struct_fields__:
                advice = "move it above the first [models] heading"
            elif not where and name in Profile.__struct_fields__:
                advice = 'put it under a heading such as [models."openai/NAME"]'
            elif not where and isinstance(value, dict) and near != ["models"]:
                advice = "settings stand at the top of the file, under no heading"
            else:
                advice = f"did you mean `{near[0]}`?" if near else "docs/commands.md lists the settings"
            raise ValueError(f"there is no `{name}`{where}: {advice}")
        if name != "where" and isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):
            raise ValueError(f"`{name}`{where} has a tab, a line break or the like. {_BACKSLASHES}")


def _from_file() -> dict[str, Any]:
    try:
        file = tomllib.loads(_FILE.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ValueError("TOML is UTF-8, and this file is not: save it again as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        escape = re.search("hex value|Unescaped", str(error))
        advice = (
            _BACKSLASHES
            if escape
            else 'A line reads like `workers = 2`, `batch = true` or `lake = "my lake"`'
        )
        raise ValueError(f"{error}. {advice}") from error
    _check_names(file, Settings.__struct_fields__)
    for model, profile in file["models"].items() if isinstance(file.get("models"), dict) else ():
        if isinstance(profile, dict):
            _check_names(profile, Profile.__struct_fields__, f' under [models."{model}"]')
    lists = {name: file[name] for name in _LISTS if isinstance(file.get(name), list)}
    return file | {name: ",".join(map(str, values)) for name, values in lists.items()}


def load_settings(**flags: object) -> Settings:
    """Flags that are None were not given."""
    variables = {
        name: os.environ.get(f"CHARTMINE_{name.upper()}") or None for name in Settings.__struct_fields__
    }
    merged: dict[str, object] = {}
    origin = str(_FILE)
    try:
        file = _from_file() if _FILE.exists() else {}
        for origin, layer in ((str(_FILE), file), ("the environment", variables), ("the flags", flags)):  # noqa: B007
            merged |= {name: value for name, value in layer.items() if value is not None}
            settings = msgspec.convert(merged, Settings, strict=False)
    except (msgspec.DecodeError, OSError, ValueError) as error:
        raise UsageError(f"bad setting in {origin}: {error}") from error
    return msgspec.structs.replace(settings, checker=settings.checker or settings.model)
