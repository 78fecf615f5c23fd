"""Telling whether an entry in a Delta log is whole. Delta takes any whole lines, or none, for a commit."""

from typing import Any

import msgspec
from msgspec import Struct, field


class _Metrics(Struct):
    """An append and a compaction name their counts differently."""

    appended: int = field(name="num_added_files", default=0)
    merged: int = field(name="numFilesAdded", default=0)
    replaced: int = field(name="numFilesRemoved", default=0)


class _Commit(Struct, rename="camel"):
    operation_metrics: _Metrics = field(default_factory=_Metrics)


class _Action(Struct, rename="camel"):
    commit_info: _Commit | None = None
    add: Any = None
    remove: Any = None


_DECODER = msgspec.json.Decoder(_Action)


def is_whole(entry: bytes) -> bool:
    """It has as many shards as its own summary counts."""
    try:
        actions = _DECODER.decode_lines(entry)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return False
    counts = [action.commit_info.operation_metrics for action in actions if action.commit_info]
    listed = sum(bool(action.add or action.remove) for action in actions)
    return bool(counts) and listed >= counts[0].appended + counts[0].merged + counts[0].replaced
