"""Ids that come from content, so that reruns and upgrades give the same ones."""

import hashlib
from pathlib import Path

import msgspec

# 96 bits: a clash among a billion rows has a chance below one in 10^11.
_ID_HEX_DIGITS = 24


def content_id(*parts: object) -> str:
    """Hash JSON-like values and records. The order of the parts matters; that of dict keys does not."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:_ID_HEX_DIGITS]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
