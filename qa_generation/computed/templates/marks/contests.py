"""Named things compared by one measure: which is the highest of all, and which has some rank among a few."""

from itertools import combinations
from random import Random

from msgspec import Struct

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.view.labels import is_numeral, quoted
from storage.records.questions import EvidencePoint

_MOST_LISTED = 4
# The share of pairs that may go the same way before the entries make a trend.
_IN_STEP = 0.7


class Entry(Struct, frozen=True):
    name: str
    low: float
    high: float
    """The least and the most that a person could take its measure for."""
    cited: tuple[EvidencePoint, ...]


class Contest(Struct, frozen=True):
    noun: str
    measure: str
    """Continues "has the highest ..."."""
    entries: tuple[Entry, ...]
    margin: float
    """By how much one entry must exceed another, in the unit of their measures."""
    whole: bool
    """Whether the figure shows no rival beside the entries."""
    degrees: tuple[str, str] = ("highest", "lowest")
    axis: str | None = None
    """The axis's name, where the entries' names are numbers on it."""

    def beats(self, one: Entry, other: Entry, *, top: bool) -> bool:
        return (one.low - other.high if top else other.low - one.high) >= self.margin

    def leader(self, *, top: bool) -> Entry | None:
        """The one that is plainly the highest or lowest of all."""
        for entry in self.entries if self.whole and len(self.entries) > 1 else ():
            if all(self.beats(entry, other, top=top) for other in self.entries if other is not entry):
                return entry
        return None

    @property
    def cited(self) -> tuple[EvidencePoint, ...]:
        return tuple(point for entry in self.entries for point in entry.cited)


def extreme(contest: Contest, rng: Random) -> Fact | None:
    top = rng.random() < 0.5
    key = contest.leader(top=top) if len(contest.entries) > 2 else None
    # Among numbered entries it is nearly always the first or the last.
    if key is None or any(is_numeral(entry.name) for entry in contest.entries):
        return None
    feat = f"{rng.choice(('has', 'shows'))} the {contest.degrees[not top]} {contest.measure}"
    return Fact(
        f"which {contest.noun} {feat}",
        f"{quoted(BLANK)} is the {contest.noun} that {feat}",
        Pick(key.name, tuple(entry.name for entry in contest.entries)),
        "argmax" if top else "argmin",
        contest.cited,
    )


def _follows_its_numbers(contest: Contest) -> bool:
    """Whether the entries are numbered, and mostly rise or mostly fall in their order, as a guesser expects."""
    if not all(is_numeral(entry.name) for entry in contest.entries):
        return False
    rises = [later.low > earlier.low for earlier, later in combinations(contest.entries, 2)]
    return max(rises.count(True), rises.count(False)) > _IN_STEP * len(rises)


def ranked(contest: Contest, rng: Random) -> Fact | None:
    """Every entry listed is plainly apart from the others, and is as likely as they are to be the key."""
    if len(contest.entries) < 2 or _follows_its_numbers(contest):
        return None
    count = min(len(contest.entries), rng.choice((2, 3, 3, _MOST_LISTED, _MOST_LISTED)))
    listed = [contest.entries[i] for i in sorted(rng.sample(range(len(contest.entries)), count))]
    falling = sorted(listed, key=lambda entry: -entry.low)
    if not all(contest.beats(falling[i], falling[i + 1], top=True) for i in range(count - 1)):
        return None
    rank, (high, low) = rng.randrange(count), contest.degrees
    if count == 2:
        degree = (high, low)[rank].replace("est", "er")
    elif rank in (0, count - 1):
        degree = low if rank else high
    else:
        *adverb, word = (high if rank == 1 else low).split()
        degree = " ".join([*adverb, f"second-{word}"])
    names = [entry.name if contest.axis else quoted(entry.name) for entry in listed]
    few = f"{f'{contest.axis} = ' if contest.axis else ''}{', '.join(names[:-1])} and {names[-1]}"
    feat = f"the {degree} {contest.measure}"
    answer = f"{contest.axis} = {BLANK}" if contest.axis else quoted(BLANK)
    return Fact(
        rng.choice((f"which of {few} has {feat}", f"comparing only {few}, which has {feat}")),
        f"out of {few}, {answer} has {feat}",
        Pick(falling[rank].name, tuple(entry.name for entry in listed)),
        f"rank({rank + 1})",
        tuple(point for entry in listed for point in entry.cited),
    )
