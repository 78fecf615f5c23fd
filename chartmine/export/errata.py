"""What a new version says about the lake's earlier ones."""

import logging

import duckdb
from msgspec import structs

from storage.files import Location
from storage.versions import Manifest, Version, VersionError, register
from storage.versions.diff import corrections
from storage.versions.reader import registered

_log = logging.getLogger(__name__)


def with_errata(new: Version, lake: Location) -> Manifest:
    """Even to say that a true-or-false key was corrected would show it, so hidden keys are only counted."""
    listed, hidden = [], 0
    for entry in register.entries(lake):
        try:
            found = corrections(registered(lake, entry), new)
        except (VersionError, duckdb.Error):
            _log.warning(
                "no errata for %s: `chartmine versions verify` says what is wrong", entry.manifest.name
            )
            continue
        hides = entry.manifest.hidden_keys or new.manifest.hidden_keys
        listed += [one.erratum for one in found if not (hides and one.in_test)]
        hidden += sum(hides and one.in_test for one in found)
    return structs.replace(new.manifest, errata=tuple(listed), hidden_errata=hidden)


def shows_test_keys(manifest: Manifest) -> bool:
    return manifest.content != "triplets" and "test" in manifest.splits and not manifest.hidden_keys


def in_same_splits(manifest: Manifest, lake: Location) -> list[Manifest]:
    """The other versions whose test split is made of the same papers."""
    return [
        other
        for other in (entry.manifest for entry in register.entries(lake))
        if other.name != manifest.name and other.settings["split_set"] == manifest.settings["split_set"]
    ]
