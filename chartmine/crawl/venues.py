"""The venues that a crawl can name."""

import re
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from chartmine.errors import UsageError


class Issue(Struct, frozen=True, forbid_unknown_fields=True):
    since: int
    issue: str


class Stream(Struct, frozen=True, forbid_unknown_fields=True):
    stream: str
    booktitle: str = ""
    issues: tuple[Issue, ...] = ()


class Venue(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    dblp: tuple[Stream, ...]
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@cache
def all_venues() -> tuple[Venue, ...]:
    listed = files("chartmine.crawl").joinpath("venues.toml").read_bytes()
    return msgspec.toml.decode(listed, type=dict[str, tuple[Venue, ...]])["venue"]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def venue_named(name: str) -> Venue:
    for venue in all_venues():
        if _plain(name) in map(_plain, venue.names):
            return venue
    raise UsageError(f"unknown venue {name!r}: choose from {', '.join(venue.name for venue in all_venues())}")
