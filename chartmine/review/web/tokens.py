"""Reviewers' tokens. Only their hashes are kept, in one file that a running server reads for each request."""

import hashlib
import secrets
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from chartmine.errors import UsageError

TOKEN_BYTES = 24
"""Random, so a plain hash hides them as well as a slow one would."""


class Holder(Struct, frozen=True):
    reviewer: str
    lead: bool
    made_at: datetime
    sha256: str


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "tokens.json"

    def holders(self) -> list[Holder]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=list[Holder])
        except FileNotFoundError:
            return []
        except msgspec.DecodeError as error:
            raise OSError(f"{self._file} is damaged ({error}): delete it and make the tokens anew") from error

    def holder_of(self, token: str) -> str | None:
        wanted = _hash(token)
        return next((h.reviewer for h in self.holders() if secrets.compare_digest(h.sha256, wanted)), None)

    def is_lead(self, reviewer: str) -> bool:
        return any(holder.lead for holder in self.holders() if holder.reviewer == reviewer)

    def add(self, reviewer: str, *, lead: bool = False) -> str:
        """The token, which replaces any that the reviewer had."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        self._replace(reviewer, Holder(reviewer, lead, datetime.now(UTC), _hash(token)))
        return token

    def revoke(self, reviewer: str) -> None:
        if all(holder.reviewer != reviewer for holder in self.holders()):
            raise UsageError(f"{reviewer} has no token: see `chartmine review token list`")
        self._replace(reviewer)

    def _replace(self, reviewer: str, *new: Holder) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            kept = [holder for holder in self.holders() if holder.reviewer != reviewer]
            draft = self._file.with_suffix(".part")
            draft.touch(0o600)
            draft.write_bytes(msgspec.json.encode([*kept, *new]))
            draft.replace(self._file)
