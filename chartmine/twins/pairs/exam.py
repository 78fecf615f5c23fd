"""An exam that holds complete pairs and nothing else."""

from collections import Counter
from collections.abc import Collection

from chartmine.errors import UsageError
from chartmine.evaluation.exams import Blueprint, Exam
from chartmine.evaluation.exams.making import MOST_QUESTIONS, freeze
from chartmine.twins.pairs.matching import Match, matched, sample
from storage.files import Location
from storage.records.ids import content_id
from storage.records.splits import Split
from storage.versions import Mendable, Version, VersionError


def exam_of_pairs(
    lake: Location,
    version: Version,
    *,
    count: int | None = None,
    seed: int = 0,
    edits: Collection[str] = (),
    effects: Collection[str] = (),
    split: Split | None = None,
    name: str | None = None,
) -> tuple[Exam, list[Match]]:
    """Without a `count`, all the pairs. An original that has several twins is asked once."""
    own, (every, _) = version.manifest.name, matched(version.questions(split, images=False))
    if not every:
        raise VersionError(f"version {own} has no pairs: run `chartmine twins`, and export again")
    known = sorted({one.edit for one in every})
    if unknown := [edit for edit in edits if edit not in known]:
        raise UsageError(f"version {own} has no edit {unknown[0]!r}: it has {', '.join(known)}")
    drawn = sample(every, count, seed, edits, effects)
    if not drawn:
        raise VersionError(f"version {own} has no such pairs")
    if count and len(drawn) < count:
        raise Mendable(
            f"version {own} has {len(drawn):,} such pairs, of the {count:,} wanted",
            flags=("--pairs", str(len(drawn))),
        )
    ids = {row.question_id for one in drawn for row in (one.original, one.twin)}
    if len(ids) > MOST_QUESTIONS:
        raise UsageError(
            f"{len(drawn):,} pairs pass an exam's {MOST_QUESTIONS:,} questions: pass --pairs {MOST_QUESTIONS // 2}, "
            f"or give the whole version to `chartmine eval`"
        )
    rows = [row for row in version.questions(split, images=False) if row.question_id in ids]
    # A half's place in the packet must not say which half it is.
    rows.sort(key=lambda row: content_id(seed, row.image_sha256, row.question, row.options))
    formats = Counter(row.format for row in rows)
    blueprint = Blueprint(
        seed=seed,
        choice=formats["choice"],
        true_false=formats["true_false"],
        open=formats["open"],
        split=split,
        allow_related=True,
    )
    name = name or f"{own[:16]}-{len(drawn)}-pairs-{content_id(seed, sorted(ids))[:6]}"
    return freeze(lake, version, blueprint, rows, name), drawn
