"""The cases of a twin test, each with its key. A table that would give a doubtful key is refused."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, structs

from chartmine.errors import BadFile
from chartmine.twins.tables.data import Data
from chartmine.twins.tables.marking import Key, Shown, mark
from chartmine.twins.tables.responders import reply
from chartmine.twins.tables.scenes import Chart, Scene, Topic, variants
from chartmine.twins.tables.wording import sheet_of
from qa_generation.answers import plain
from qa_generation.answers.markup import tidy
from qa_generation.answers.words import places
from storage.records.ids import content_id
from storage.records.variants import Effect


class Case(Struct, frozen=True, kw_only=True):
    case_id: str
    table: str
    """The name of its file."""
    family_id: str
    """The id of its original, which is one chart of one table."""
    edit: str
    effect: Effect | None
    answer: str | None
    """None where the identities are missing."""
    names: tuple[str, ...]
    scene: Scene

    def key(self, shown: Shown) -> Key:
        return Key(self.scene, self.names, shown)


def _check_names(names: Sequence[str], scene: Scene) -> None:
    """A name that shows anywhere but in the legend would outlive the legend's edits."""
    spelled = [plain(name) for name in names]
    for name, spelling in zip(names, spelled, strict=True):
        if not any(map(str.isalpha, spelling)) or spelled.count(spelling) > 1:
            raise BadFile(f"each series needs a name of its own with a letter in it, and {name!r} is not one")
    topic = scene.topic
    for text in map(tidy, (topic.noun, topic.measure, topic.unit, scene.axis, *scene.positions)):
        for index, start, end in places(text, names):
            if len(names[index]) > 1 or text[start:end] == names[index]:
                raise BadFile(f"{text!r} would give away the name {names[index]!r}: reword one of them")


def _check_scorable(case: Case) -> None:
    """A flawless response must pass. A name such as `None` or `Blue` can stand in the way."""
    for shown in ("image", "table"):
        response = reply(sheet_of(case.scene), case.scene.topic.pick, pictured=shown == "image")
        if not mark(response, case.key(shown)).passed:
            raise BadFile(
                f"one of the names {', '.join(case.names)}, or the unit, could not be told from the other words "
                "of a response, such as colours and `none`: reword it"
            )


def _family(table: str, data: Data, topic: Topic, chart: Chart) -> Iterator[Case]:
    from chartmine.twins.tables.drawing import check_drawable

    names = tuple(one.name for one in data.columns)
    made = list(variants(data, structs.replace(topic, unit=topic.unit or data.unit), chart))
    original = made[0].scene
    check_drawable(original)
    _check_names(names, original)
    for one in made:
        case = Case(
            case_id=f"x{content_id(original, one.edit)}",
            table=table,
            family_id=f"x{content_id(original, made[0].edit)}",
            edit=one.edit,
            effect=one.effect,
            answer=one.scene.ranked[0].name,
            names=names,
            scene=one.scene,
        )
        _check_scorable(case)
        yield case


def cases_of(tables: Mapping[str, Data], topic: Topic, charts: Sequence[Chart]) -> list[Case]:
    """Each family's original comes before its twins. A table that repeats another counts once."""
    found: dict[str, Case] = {}
    for name, data in tables.items():
        try:
            for case in (one for chart in charts for one in _family(name, data, topic, chart)):
                found.setdefault(case.case_id, case)
        except BadFile as error:
            raise BadFile(f"{name}: {error}") from error
    return list(found.values())
