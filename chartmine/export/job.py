"""An export from start to end."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version as release
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from msgspec import Struct, structs

from chartmine.export import splits
from chartmine.export.balance import leave_out_for_balance
from chartmine.export.contamination import leave_out_contaminated, read_exclusions
from chartmine.export.draft import check_free, drafting, target_of
from chartmine.export.eligible import find_candidates, leave_out_by_license, leave_out_by_review
from chartmine.export.errata import in_same_splits, shows_test_keys, with_errata
from chartmine.export.folder import Watch, public_rows, unwatched, write_folder
from chartmine.export.plan import FileFormat, Plan, check_formats, check_name
from chartmine.export.reasons import flags_for_all, left_out_lines
from chartmine.export.rows import counts, kept_rows
from chartmine.export.workspace import Workspace
from storage.files import Location
from storage.lake import Lake
from storage.versions import Manifest, Mendable, Version, VersionError, register
from storage.versions.manifest import MANIFEST, File, read_manifest
from storage.versions.reader import registered
from storage.versions.rows import ROWS
from storage.versions.shards import write_private
from storage.versions.verify import folder_faults

_log = logging.getLogger(__name__)


class Exported(Struct, frozen=True):
    manifest: Manifest
    folder: Path | None
    """None after a dry run."""
    notes: list[str]


class _Chosen(Struct, frozen=True):
    manifest: Manifest
    placed: splits.Placed


@contextmanager
def _alone(lake: Lake) -> Iterator[None]:
    """One export at a time gives papers their splits."""
    if lake.location.remote:
        yield
        return
    lock = FileLock(Path(lake.url, register.FOLDER, ".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        _log.warning("waiting for another export of this lake")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _choose(work: Workspace, lake: Lake, name: str, plan: Plan) -> _Chosen:
    excluded = read_exclusions(work, plan)
    find_candidates(work, plan)
    leave_out_by_review(work, plan)
    leave_out_by_license(work, plan)
    leave_out_contaminated(work, plan, excluded, lake.blobs)
    placed = splits.place(work, plan)
    leave_out_for_balance(work, plan)
    manifest = Manifest(
        name=name,
        content=plan.content,
        chartmine=release("chartmine"),
        settings=plan.recorded(excluded),
        hidden_keys=plan.hide_test_keys,
        references_only=plan.references_only,
        unlicensed=work.fetch("SELECT count(*) FROM kept SEMI JOIN unlicensed USING (paper_id)")[0][0],
        splits=counts(work),
        left_out=work.left_out(),
    )
    if not manifest.rows:
        none = f"The lake has no {plan.content} that match and that were not rejected or withdrawn."
        why = left_out_lines(manifest.left_out, plan.content) or [none]
        message = "\n".join(["nothing to export, so no version was made.", *why])
        flags = flags_for_all(manifest.left_out)
        raise Mendable(message, flags=flags) if flags else VersionError(message)
    return _Chosen(manifest, placed)


def _notes(chosen: _Chosen, plan: Plan, lake: Lake) -> list[str]:
    manifest, notes = chosen.manifest, []
    if chosen.placed.papers_held:
        notes.append(
            f"Papers that keep an earlier version's split against --splits: {chosen.placed.papers_held:,}. "
            "--split-set NAME starts afresh."
        )
    if manifest.unlicensed and not manifest.references_only:
        notes.append(
            f"Do not pass this version on: {manifest.unlicensed:,} of its rows have no licence for that."
        )
    if "test" not in manifest.splits and (manifest.hidden_keys or plan.split_shares["test"]):
        notes.append(
            f"No paper is in the test split{', so no key is hidden' if manifest.hidden_keys else ''}. "
            "A version made with --split-set exam --splits 0:0:1 has them all there."
        )
    for other in in_same_splits(manifest, lake.location):
        for hiding, showing in ((manifest, other), (other, manifest)):
            if hiding.hidden_keys and shows_test_keys(showing):
                notes.append(f"{showing.name} shows keys of the test split that {hiding.name} hides.")
    return notes


def _default_target(lake: Lake, name: str) -> Path:
    return Path(Path.cwd() if lake.location.remote else lake.url, "exports", name)


def _was_cut_off(target: Path, name: str) -> bool:
    """Whether the folder may be this export's own, from a try that was killed before the lake heard of it."""
    return (target / MANIFEST).is_file() and read_manifest(target).name == name


def _make(lake: Lake, name: str, plan: Plan, target: Path, watch: Watch) -> Exported:
    with drafting(target) as draft:
        private = draft.scratch / "rows.parquet"
        with lake.snapshot() as snapshot:
            work = Workspace(snapshot, draft.scratch)
            chosen = _choose(work, lake, name, plan)
            write_private(kept_rows(work, plan, lake.blobs), ROWS[plan.content], private)
        folder = target.relative_to(lake.url) if target.is_relative_to(lake.url) else target
        rows = File.of(private, draft.scratch)
        entry = register.Entry(
            made_at=datetime.now(UTC), folder=str(folder), rows=rows, manifest=chosen.manifest
        )
        unstored = Version(chosen.manifest, target, Location(str(draft.scratch)), entry)
        manifest = with_errata(unstored, lake.location)
        shown = public_rows(unstored.rows(images=False), manifest, lake.location)
        manifest = write_folder(shown, manifest, plan.formats, draft.folder, watch)
        in_place = not any(folder_faults(Version(manifest, target)))
        if not in_place:
            check_free(target)
        rows = register.store_rows(lake.location, private)
        splits.store(lake, chosen.placed)
        if not in_place:
            draft.finish()
        register.add(lake.location, structs.replace(entry, rows=rows, manifest=manifest))
    return Exported(manifest, target, _notes(chosen, plan, lake))


def export(
    lake: Lake,
    name: str,
    plan: Plan,
    out: str | None = None,
    *,
    dry_run: bool = False,
    watch: Watch = unwatched,
) -> Exported:
    check_name(name)
    plan.check()
    target = target_of(out) if out else _default_target(lake, name)
    with _alone(lake):
        if register.find(lake.location, name):
            raise VersionError(
                f"version {name} already exists, and a version never changes: choose another name, "
                f"or get a copy with `chartmine versions write {name} --out DIR`"
            )
        if not _was_cut_off(target, name):
            check_free(target)
        if not dry_run:
            return _make(lake, name, plan, target, watch)
        with TemporaryDirectory(prefix="chartmine-") as scratch, lake.snapshot() as snapshot:
            chosen = _choose(Workspace(snapshot, Path(scratch)), lake, name, plan)
        return Exported(chosen.manifest, None, _notes(chosen, plan, lake))


def write_again(
    lake: Lake, name: str, out: str, formats: tuple[FileFormat, ...], watch: Watch = unwatched
) -> Exported:
    """Another folder of a version, from the lake's copy. With no formats given, it has those of the first."""
    entry = register.find(lake.location, name)
    if not entry:
        raise VersionError(f"the lake has no version {name!r}: `chartmine versions` lists them")
    manifest, target = entry.manifest, target_of(out)
    check_formats(formats, manifest.content, references_only=manifest.references_only)
    check_free(target)
    with drafting(target) as draft:
        rows = public_rows(registered(lake.location, entry).rows(images=False), manifest, lake.location)
        manifest = write_folder(rows, manifest, formats or manifest.settings["formats"], draft.folder, watch)
        draft.finish()
    return Exported(manifest, target, [])
