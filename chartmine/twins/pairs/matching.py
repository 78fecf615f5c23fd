"""Which questions of a version or an exam form pairs, and a sample of those."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, structs

from chartmine.evaluation.scoring import score
from qa_generation.answers import Key
from storage.records.ids import content_id
from storage.records.variants import Effect
from storage.versions import QuestionRow


class Match(Struct, frozen=True):
    original: QuestionRow
    twin: QuestionRow

    @property
    def edit(self) -> str:
        return self.twin.edit or "unknown"

    @property
    def effect(self) -> Effect:
        """From the two keys, since one edit can change some of a figure's answers and keep others."""
        original, twin = self.original, self.twin
        if original.answer == twin.answer:
            return "keeps"
        if not twin.answerable:
            return "unanswerable"
        near = twin.format == "open" and score(original.answer, Key.of(twin.as_question())).correct
        return "keeps" if near else "changes"


def matched(rows: Iterable[QuestionRow]) -> tuple[list[Match], int]:
    """With the number of twins that have no original in the same words, as after a reviewer's edit of one."""
    originals, twins = {}, []
    for row in rows:
        light = structs.replace(row, evidence=None, checks=None, context=())
        if row.variant_id:
            twins.append(light)
        else:
            originals[row.family_id, row.format, row.question] = light
    found = [
        Match(one, row) for row in twins if (one := originals.get((row.family_id, row.format, row.question)))
    ]
    return found, len(twins) - len(found)


def sample(
    matches: Sequence[Match], count: int | None, seed: int, edits: Collection[str], effects: Collection[str]
) -> list[Match]:
    """The edits take turns, and within an edit the papers do. No filter means all."""

    def lot(one: Match) -> str:
        return content_id(seed, one.twin.question_id)

    def in_turns(pool: list[Match], groups: list[object]) -> list[Match]:
        seen, turns = Counter[object](), []
        for group in groups:
            turns.append(seen[group])
            seen[group] += 1
        return [pool[at] for at in sorted(range(len(pool)), key=turns.__getitem__)]

    pool = [
        one for one in matches if (not edits or one.edit in edits) and (not effects or one.effect in effects)
    ]
    pool.sort(key=lot)
    pool = in_turns(pool, [(one.edit, one.twin.paper_id) for one in pool])
    return in_turns(pool, [one.edit for one in pool])[:count]
