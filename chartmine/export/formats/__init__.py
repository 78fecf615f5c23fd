"""The layouts of other tools. Each is a function from a version's shards to the files of one folder."""

from collections.abc import Callable
from pathlib import Path

from chartmine.export.formats import jsonl, llava, lmms_eval, vlmevalkit
from chartmine.export.plan import FileFormat
from storage.versions import Version

WRITERS: dict[FileFormat, Callable[[Version, Path], None]] = {
    "jsonl": jsonl.write,
    "llava": llava.write,
    "lmms-eval": lmms_eval.write,
    "vlmevalkit": vlmevalkit.write,
}

__all__ = ["WRITERS"]
