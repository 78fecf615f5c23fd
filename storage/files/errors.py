"""What can go wrong with a lake, and what to do about it."""

import re

# Delta, DuckDB and SQLite pass on the system's errors as text, without their numbers.
_REMEDIES = {
    "No space left on device|quota exceeded|disk is full|disk I/O error": (
        "Check the free space for the lake, any --out and TMPDIR. Then run this again: finished work is kept."
    ),
    "File too large": "Raise the limit on a file's size (`ulimit -f`), and run this again. Finished work is kept.",
    "Read-only file system|readonly database|unable to open database file": (
        "Writing needs a lake, or a copy of it, that you can write to."
    ),
    "Permission denied": "Run this as a user with access to that place, or use another place.",
    "S3 error": "Check the network and the `AWS_*` variables, and run this again.",
    "file is not a database|disk image is malformed": (
        "Move that file away. It is made anew from the lake, without the decisions that had not got there."
    ),
}


def with_remedy(message: str) -> str:
    for symptoms, remedy in _REMEDIES.items():
        if re.search(symptoms, message):
            return f"{message}\n{remedy}"
    return message


class LakeError(Exception):
    """The lake cannot be opened, read or written. The message says what to do."""

    def __str__(self) -> str:
        return with_remedy(super().__str__())


class Damaged(LakeError):
    """A file does not hold what was written to it."""

    def __str__(self) -> str:
        return f"{self.args[0]}\nRun `chartmine repair` on this lake."


class Missing(Damaged, FileNotFoundError):
    """A file that a row names is gone."""


def lake_error(message: str) -> LakeError:
    """A library's error is taken for damage, unless it has another known cause."""
    return Damaged(message) if with_remedy(message) == message else LakeError(message)
