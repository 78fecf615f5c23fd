"""Exporting a version for a scheduler."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from chartmine.errors import UsageError
from chartmine.export import job
from chartmine.export.plan import Exclusions, Plan
from chartmine.review.store import deliver
from chartmine.selection import Filters, checked
from chartmine.settings import Settings
from storage.lake import Lake
from storage.versions import Manifest, VersionError, open_version, register
from storage.versions.verify import folder_faults, lake_faults

_PLANNED = ("selection", "content", "formats", "include_unreviewed", "include_unlicensed", "hide_test_keys")


def _plan(params: Mapping[str, Any]) -> Plan:
    fields = {name: params[name] for name in _PLANNED if params[name]} | (params["more"] or {})
    try:
        plan = msgspec.convert(fields, Plan)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad parameter: {error}") from error
    if unknown := sorted(set(fields.get("filters", ())) - set(Filters.__struct_fields__)):
        raise UsageError(f"no filter {unknown[0]!r}: choose from {', '.join(Filters.__struct_fields__)}")
    return msgspec.structs.replace(plan, filters=checked(plan.filters))


def _made_by(manifest: Manifest, plan: Plan) -> bool:
    """Lists of exclusions are not read again, since they may have grown."""
    asked = plan.recorded(Exclusions())
    return all(
        manifest.settings.get(name) == asked[name] for name in asked if not name.startswith("exclude_")
    )


def export_version(params: Mapping[str, Any], settings: Settings, run_at: datetime) -> str:
    """Returns the version's name, which is the same in every try of a run."""
    lake, plan, name = Lake(settings.lake), _plan(params), params["name"] or f"v{run_at:%Y%m%d-%H%M%S}"
    out = params["out"]
    if not Path(out or lake.url).is_absolute():
        raise UsageError("`out` must be an absolute path, and a lake in an object store needs it")
    entry = register.find(lake.location, name)
    if entry and _made_by(entry.manifest, plan):
        return name
    deliver(lake, settings)
    try:
        job.export(lake, name, plan, out and str(Path(out, name)))
    except VersionError as error:
        raise UsageError(str(error)) from error
    return name


def verify_version(name: str, settings: Settings) -> dict[str, Any]:
    version = open_version(name, Lake(settings.lake).location)
    if faults := [*folder_faults(version), *lake_faults(version)]:
        raise UsageError(f"version {name} is not as it was made: {'; '.join(faults[:10])}")
    return {
        "folder": str(version.folder),
        "rows": version.manifest.rows,
        "left_out": version.manifest.left_out,
    }
