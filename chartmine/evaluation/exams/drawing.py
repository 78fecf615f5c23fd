"""Drawing an exam's questions. Lots are cast from what a question shows, so its place says nothing of its key."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from chartmine.evaluation.exams.register import Blueprint
from chartmine.evaluation.exams.tells import tell_on
from storage.records.ids import content_id
from storage.records.questions import Format
from storage.versions import Mendable, QuestionRow, VersionError

# A large version is not held whole. Of each format, this many candidates are kept for each one wanted, and
# no fewer than the floor, so that those which clash leave enough.
_CANDIDATES_EACH, _FEWEST_CANDIDATES = 10, 2000


class _Candidate(Struct, frozen=True):
    rank: tuple[int, int, str]
    """Its turn among its figure's questions, then among its paper's, then its lot."""
    row: QuestionRow


def _lot(row: QuestionRow, seed: int, purpose: str) -> str:
    return content_id(purpose, seed, row.figure_id, row.image_sha256, row.question, sorted(row.options))


def _ranked(rows: Iterable[QuestionRow], seed: int) -> Iterator[_Candidate]:
    """One paper's questions of one format."""
    seen = Counter[str]()
    turns = []
    for lot, row in sorted(((_lot(row, seed, "draw"), row) for row in rows), key=lambda pair: pair[0]):
        turns.append((seen[row.figure_id], lot, row))
        seen[row.figure_id] += 1
    for place, (turn, lot, row) in enumerate(sorted(turns, key=lambda one: one[:2])):
        yield _Candidate((turn, place, lot), row)


def _candidates(rows: Iterable[QuestionRow], blueprint: Blueprint) -> dict[Format, list[_Candidate]]:
    pools: dict[Format, list[_Candidate]] = {form: [] for form in blueprint.counts}
    for _, group in groupby(rows, key=lambda row: row.paper_id):
        paper = [row for row in group if blueprint.kind in (None, row.kind)]
        for form, pool in pools.items():
            pool += _ranked((row for row in paper if row.format == form), blueprint.seed)
            most = max(_FEWEST_CANDIDATES, _CANDIDATES_EACH * blueprint.counts[form])
            if len(pool) > 2 * most:
                pool[:] = heapq.nsmallest(most, pool, key=lambda one: one.rank)
    return pools


class _Sheet:
    """What has been drawn so far."""

    def __init__(self, *, allow_related: bool) -> None:
        self._allow_related = allow_related
        self._papers = Counter[str]()
        # By the figure's id and by its image's hash, since two papers can have one picture.
        self._figures: dict[str, list[QuestionRow]] = defaultdict(list)

    def _beside(self, row: QuestionRow) -> list[QuestionRow]:
        return list(dict.fromkeys(self._figures[row.figure_id] + self._figures[row.image_sha256]))

    def _crowding(self, one: _Candidate) -> tuple[int, int, str]:
        return len(self._beside(one.row)), self._papers[one.row.paper_id], one.rank[-1]

    def take(self, pool: list[_Candidate], count: int) -> list[QuestionRow]:
        """Each time from the least used figure, and among those from the least used paper."""
        queue = sorted((self._crowding(one), index) for index, one in enumerate(pool))
        taken: list[QuestionRow] = []
        while queue and len(taken) < count:
            was, index = heapq.heappop(queue)
            row, now = pool[index].row, self._crowding(pool[index])
            if now != was:
                heapq.heappush(queue, (now, index))
            elif self._allow_related or not any(tell_on(row, other) for other in self._beside(row)):
                taken.append(row)
                self._papers[row.paper_id] += 1
                self._figures[row.figure_id].append(row)
                self._figures[row.image_sha256].append(row)
        return taken


def _too_few(
    name: str, blueprint: Blueprint, held: dict[Format, int], found: dict[Format, int]
) -> VersionError:
    short = [form for form, count in blueprint.counts.items() if found[form] < count]
    among = "".join(
        (
            f" in its {blueprint.split} split" if blueprint.split else "",
            f" on {blueprint.kind.replace('_', ' ')}s" if blueprint.kind else "",
        )
    )
    lacks = "; ".join(
        f"{found[form]} {form.replace('_', '/')} of the {blueprint.counts[form]} wanted"
        + (f" ({held[form] - found[form]} more would give away keys)" if held[form] > found[form] else "")
        for form in short
    )
    lacking = f"version {name} has too few questions{among}: {lacks}"
    if not any(found.values()):
        return VersionError(f"{lacking}. Export more, or narrow it less")
    remedy = "Export more, or ask for fewer"
    if any(held[form] > found[form] for form in short):
        remedy += ". For models, which see one question at a time, --allow-related lets those others in"
    flags = (word for form in short for word in (f"--{form.replace('_', '-')}", str(found[form])))
    return Mendable(f"{lacking}. {remedy}", flags=tuple(flags))


def draw(rows: Iterable[QuestionRow], blueprint: Blueprint, version_name: str) -> list[QuestionRow]:
    """`rows` come by paper. The exam has its choice questions first, then true/false, then open."""
    pools, counts = _candidates(rows, blueprint), blueprint.counts
    sheet = _Sheet(allow_related=blueprint.allow_related)
    # The scarcest format has the first pick of figures. That does not hang on the counts, so that asking
    # for as many as were found finds them again.
    taken = {
        form: sheet.take(pools[form], counts[form]) for form in sorted(pools, key=lambda f: len(pools[f]))
    }
    found = {form: len(taken[form]) for form in counts}
    if found != counts:
        held = {form: len(pool) for form, pool in pools.items()}
        raise _too_few(version_name, blueprint, held, found)
    return [
        row
        for form in counts
        for row in sorted(taken[form], key=lambda row: _lot(row, blueprint.seed, "order"))
    ]
