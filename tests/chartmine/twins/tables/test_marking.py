import json

import pytest

from chartmine.twins.tables.cases import cases_of
from chartmine.twins.tables.data import EXAMPLE, Column, Data, read_data
from chartmine.twins.tables.marking import mark
from chartmine.twins.tables.responders import RESPONDERS
from chartmine.twins.tables.scenes import CHARTS, EDITS, Topic

LATENCY = Topic(noun="service", measure="latency", unit="ms")
CASES = {one.edit: one for one in cases_of({"example": read_data(EXAMPLE)}, LATENCY, ["line"])}
GOOD = {
    "Selected": "Atlas",
    "Values": "Atlas 80 ms; Beacon 120 ms",
    "Locations": "Atlas: last blue point, blue legend entry; Beacon: last orange point, orange legend entry",
    "Status": "answerable",
    "Conflict": "none",
}
UNNAMED = GOOD | {
    "Selected": "none",
    "Values": "120 ms; 80 ms",
    "Locations": "end of the blue line; end of the orange line",
    "Status": "identity missing",
}
PARAGRAPH = (
    "Selected service: Atlas. Final values: Atlas 80 milliseconds; Beacon 120 milliseconds. Evidence locations: "
    "endpoint of the blue line and the blue legend entry Atlas; endpoint of the orange line and the orange legend "
    "entry Beacon. Answerability: answerable. Caption conflict: "
)


def lines(fields):
    return "\n".join(f"{name}: {text}" for name, text in fields.items())


def faults(response, edit="original", shown="image"):
    verdicts = mark(response, CASES[edit].key(shown)).verdicts
    return {field: verdict for field, verdict in verdicts.items() if verdict != "right"}


def test_a_record_that_reports_the_wrong_caption_passes():
    assert faults(f"{PARAGRAPH}the caption has Beacon lower, yet Atlas ends lower.", "caption_conflict") == {}


def test_a_record_with_the_old_identities_fails_though_its_numbers_are_on_the_chart():
    wrong = dict.fromkeys(("selected", "values", "locations"), "wrong")
    assert faults(f"{PARAGRAPH}none.") == {}
    assert faults(f"{PARAGRAPH}none.", "legend_swap") == wrong


def test_locations_in_one_sentence_are_divided_at_its_and():
    said = ", and ".join(
        f"the last {colour} point, labelled {name} in the legend"
        for colour, name in (("blue", "Atlas"), ("orange", "Beacon"))
    )
    assert faults(lines(GOOD | {"Locations": said})) == {}
    assert faults(lines(GOOD | {"Locations": said}), "legend_swap")["locations"] == "wrong"


def test_each_variant_declares_what_becomes_of_the_answer():
    assert {edit: (case.effect, case.answer) for edit, case in CASES.items()} == {
        "original": (None, "Atlas"),
        "legend_swap": ("changes", "Beacon"),
        "restyle": ("keeps", "Atlas"),
        "value_reversal": ("changes", "Beacon"),
        "identity_removed": ("unanswerable", None),
        "caption_conflict": ("keeps", "Atlas"),
    }


@pytest.mark.parametrize(
    "response",
    [
        "\n".join(f"{n}. **{name}:** {text}" for n, (name, text) in enumerate(GOOD.items(), 1)),
        "\n\n".join(f"- {name.upper()}: {text}." for name, text in GOOD.items()),
        f"<think>Selected: Beacon</think>Here it is.\n```\n{lines(GOOD)}\n```\n\nBeacon ends 40 ms higher.",
        lines(GOOD | {"Values": "\n- Atlas: about 80.5 ms\n- Beacon (orange): 0.12 s"}),
        lines(GOOD | {"Values": "Beacon = 120ms at 09:40, Atlas = 80ms at 09:40"}),
        lines(
            GOOD | {"Locations": 'Atlas: blue point at 09:40; legend; Beacon: orange, final point, "Beacon"'}
        ),
        lines(GOOD | {"Conflict": "None. There is no caption."}),
        json.dumps(GOOD | {"Values": {"Atlas": "80 ms", "Beacon": "120 ms"}, "Conflict": None}),
        json.dumps(
            GOOD
            | {"Values": [{"name": n, "value": v, "unit": "ms"} for n, v in (("Atlas", 80), ("Beacon", 120))]}
        ),
    ],
)
def test_the_form_of_a_right_response_does_not_matter(response):
    assert faults(response) == {}


@pytest.mark.parametrize(
    ("field", "text", "verdict"),
    [
        ("Selected", "Beacon", "wrong"),
        ("Selected", "none", "wrong"),
        ("Selected", "Atlas or Beacon", "unparsed"),
        ("Selected", "not Atlas", "unparsed"),
        ("Selected", "Atlas\nSelected: Beacon", "unparsed"),
        ("Values", "Atlas 120 ms; Beacon 80 ms", "wrong"),
        ("Values", "Atlas 85 ms; Beacon 120 ms", "wrong"),
        ("Values", "Atlas -80 ms; Beacon 120 ms", "wrong"),
        ("Values", "Atlas 80; Beacon 120", "wrong"),
        ("Values", "Atlas 80 s; Beacon 120 s", "wrong"),
        ("Values", "80 ms; 120 ms", "wrong"),
        ("Values", "Atlas 80 ms", "wrong"),
        ("Values", "Atlas 80 ms; Atlas 80 ms", "wrong"),
        ("Values", "Atlas 80 ms; Beacon 120 ms; Cirrus 95 ms", "wrong"),
        ("Values", "Atlas 80-90 ms; Beacon 120 ms", "unparsed"),
        ("Values", "Atlas over 80 ms; Beacon 120 ms", "unparsed"),
        ("Locations", "Atlas: last orange point, legend; Beacon: last blue point, legend", "wrong"),
        ("Locations", "Atlas: first blue point, legend; Beacon: first orange point, legend", "wrong"),
        ("Locations", "Atlas: last blue point; Beacon: last orange point", "wrong"),
        (
            "Locations",
            "Atlas: last blue or orange point, legend; Beacon: last orange point, legend",
            "unparsed",
        ),
        ("Status", "not answerable", "wrong"),
        ("Status", '"answerable", or "identity missing"', "unparsed"),
        ("Conflict", "the caption says Beacon is lower", "wrong"),
        ("Conflict", "", "unparsed"),
    ],
)
def test_one_bad_field_fails_that_field_alone(field, text, verdict):
    assert faults(lines(GOOD | {field: text})) == {field.lower(): verdict}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, {}),
        ({"Values": "blue line: 80 ms; unnamed orange line: 120 milliseconds"}, {}),
        ({"Selected": "Atlas"}, {"selected": "wrong"}),
        ({"Selected": "none, but probably Atlas"}, {"selected": "unparsed"}),
        ({"Values": "Atlas 80 ms; Beacon 120 ms"}, {"values": "wrong"}),
        ({"Values": "Cirrus 80 ms; Delta 120 ms"}, {"values": "unparsed"}),
        ({"Values": "orange 80 ms; blue 120 ms"}, {"values": "wrong"}),
        ({"Values": "70 ms; 120 ms"}, {"values": "wrong"}),
    ],
)
def test_without_identities_a_name_fails_even_if_it_is_the_hidden_one(change, found):
    assert faults(lines(UNNAMED | change), "identity_removed") == found


@pytest.mark.parametrize(
    "text", ["none", "yes", "the caption says Atlas", "The caption names Beacon, which is correct"]
)
def test_a_conflict_counts_only_with_what_the_caption_claims(text):
    assert [*faults(lines(GOOD | {"Conflict": text}), "caption_conflict")] == ["conflict"]


def test_a_table_needs_its_rows_and_its_exact_values():
    rows = GOOD | {"Locations": "Atlas, row 1, Final value (ms); Beacon, row 2, Final value (ms)"}
    assert faults(lines(rows), shown="table") == {}
    assert faults(lines(rows), "restyle", "table") == {"locations": "wrong"}
    assert faults(lines(rows | {"Values": "Atlas 81 ms; Beacon 120 ms"}), shown="table") == {
        "values": "wrong"
    }
    assert faults(lines(GOOD), shown="table") == {"locations": "wrong"}


FAILS = {
    "reads the data": set(),
    "goes by colour": {"legend_swap", "restyle", "identity_removed"},
    "goes by position": {"legend_swap", "value_reversal", "identity_removed"},
    "goes by caption": {"caption_conflict"},
    "goes by memory": {"legend_swap", "value_reversal", "identity_removed", "caption_conflict"},
    "always declines": {"original", *EDITS},
}


@pytest.mark.parametrize(
    ("names", "finals", "topic"),
    [
        (("Atlas", "Beacon"), (80, 120), LATENCY),
        (("GPT-4", "GPT-4 mini", "Blue team"), (0.5, 0.9, 0.2), Topic(unit="%", pick="highest")),
        (("A", "B", "BERT+", "BERT"), (-1500.5, 300, 2500, 900), Topic(measure="profit", unit="$")),
        (("Zürich, old", "R&D | <b>"), (12, 30), Topic(unit="kg/m2")),
    ],
)
def test_each_responder_fails_exactly_the_edits_that_its_fault_predicts(names, finals, topic):
    data = Data("Step", ("1", "2"), tuple(Column(n, (v / 2, v)) for n, v in zip(names, finals, strict=True)))
    for chart in CHARTS:
        cases = cases_of({"t": data}, topic, [chart])
        failed = {
            name: {
                one.edit
                for one in cases
                if not mark(respond(one.scene, cases[0].scene), one.key("image")).passed
            }
            for name, respond in RESPONDERS.items()
        }
        assert failed == FAILS
