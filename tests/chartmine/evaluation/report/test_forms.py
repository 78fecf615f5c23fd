import json

import pytest

from storage.lake import Lake
from tests.chartmine.evaluation.report.sitting import (
    add_paper,
    choice,
    lake_of,
    perfect,
    printed,
    right_on,
    sit,
    wrong,
)
from tests.chartmine.export.making import export
from tests.chartmine.review.web.browser import chromium, needs_chromium

MARKUP = '"></title></style></pre></svg><b id=planted>{{ 7 * 7 }}<script>document.title=1</script>'
CONTROLS = "\x1b[2J\x1b]0;x\x07\x9b31m\r\u202e\nSCORES"


def hostile_lake(path, text):
    lake = Lake(str(path), create=True)
    asked = {"c": choice(question=f"Q {text}", options=(f"O {text}", "Lion", "Muon"), answer="Lion")}
    lake.commit(add_paper(lake, "p0", asked, caption=f"C {text}", title=f"T {text}", authors=(text,)))
    export(lake)
    for model in (f"M {text[:50].replace('/', '')}", f"N {text}"):
        sit(lake, model, lambda trial: (f"R {text}", {"seconds": 1}), source="file")
    return lake


def page_of(lake, tmp_path, *arguments):
    notes = printed(lake, "v1", "--html", tmp_path / "report.html", *arguments)
    return (tmp_path / "report.html").read_text(), notes


@pytest.fixture(scope="module")
def browser():
    with chromium() as one:
        yield one


def opened(browser, tmp_path):
    page, requests = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth") <= 1366
    return page


def test_control_characters_never_reach_the_terminal(tmp_path):
    lake = hostile_lake(tmp_path, CONTROLS)
    text, data = printed(lake, "v1"), printed(lake, "v1", "--json")
    assert (text + data).replace("\n", "").isprintable()
    assert text.splitlines().count("SCORES") == 1
    assert r"R \x1b[2J" in text
    result = json.loads(data.splitlines()[0])["results"][0]
    assert result["misses"][0]["responses"][0]["response"] == f"R {CONTROLS}"


@pytest.mark.slow
def test_a_table_wider_than_the_terminal_is_split_and_loses_no_column(lake, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    for model in "abcd":
        sit(lake, f"m/{model}", perfect)
    lines = printed(lake, "v1").splitlines()
    assert max(map(len, lines)) <= 100
    assert [line.count("100.0 (") for line in lines if line.startswith("  flowchart ")] == [2, 2]


@needs_chromium
def test_markup_stays_text_in_the_page(browser, tmp_path):
    page_of(hostile_lake(tmp_path / "lake", MARKUP), tmp_path)
    page = opened(browser, tmp_path)
    assert page.locator("#planted, script").count() == 0
    assert page.title() == "Report on version v1"
    shown = page.locator("main").text_content()
    assert [letter for letter in "QOCTNR" if f"{letter} {MARKUP}" not in shown] == []


@needs_chromium
@pytest.mark.slow
def test_the_page_plots_the_scores_and_shows_each_miss_with_its_figure(browser, lake, tmp_path):
    respond = right_on(lambda row: row.kind == "data_chart")
    sit(lake, "m/a", lambda trial: (respond(trial), {"cost": 0.001}))
    sit(lake, "m/b", lambda trial: (perfect(trial), {"cost": 0.004}))
    page_of(lake, tmp_path)
    page = opened(browser, tmp_path)
    strip = page.locator("#scores .strip").last
    line, dot = strip.bounding_box(), strip.locator("circle").bounding_box()
    assert (dot["x"] + dot["width"] / 2 - line["x"]) / line["width"] == pytest.approx(0.75, abs=0.01)
    lines = (
        "all => all.map(one => Math.round(one.offsetHeight / parseFloat(getComputedStyle(one).lineHeight)))"
    )
    assert set(page.locator(".estimate b").evaluate_all(lines)) == {1}
    dear, cheap = (one.bounding_box() for one in page.locator("#cost .scatter circle").all())
    assert dear["x"] > cheap["x"] and dear["y"] < cheap["y"]
    assert page.locator(".miss img").evaluate_all("all => all.map(one => one.naturalWidth)") == [160] * 27
    page.locator(".miss img").first.click()
    assert page.locator(".zoom span").first.bounding_box()["width"] == 1366


@needs_chromium
@pytest.mark.slow
def test_the_misses_can_be_narrowed_to_an_evaluation_or_an_outcome(browser, tmp_path):
    lake = lake_of(tmp_path / "lake", {"p0": {name: choice() for name in "xyz"}})
    for model, said in (("m/a", {"p0-x": "B", "p0-y": "Hmm."}), ("m/b", {"p0-x": "C", "p0-z": "C"})):
        sit(lake, model, lambda trial, said=said: said.get(trial.slot[0], "A"))
    page_of(lake, tmp_path)
    page = opened(browser, tmp_path)
    for label, responses in (("b (image)", ["C", "C"]), ("unparsed", ["Hmm."])):
        page.select_option(".filter select", label=label)
        assert page.locator(".said pre:visible").all_text_contents() == responses
        assert page.locator(".miss:visible").count() == len(responses)


@pytest.mark.slow
def test_the_number_of_misses_can_be_chosen(lake, tmp_path):
    sit(lake, "m/a", wrong)
    page, text = page_of(lake, tmp_path, "--misses", 5)
    assert page.count("<img") == text.count("  key: ") == 5
    assert "5 of the 108 questions" in page


def test_a_shareable_page_has_no_unlicensed_figure_and_no_hidden_key(tmp_path):
    lake = Lake(str(tmp_path / "lake"), create=True)
    lake.commit(add_paper(lake, "p0", {"c": choice()}, caption="Their words.", license=None))
    export(lake, include_unlicensed=True, splits="0:0:1")
    export(lake, "hidden", include_unlicensed=True, hide_test_keys=True)
    sit(lake, "m/a", wrong)
    page, notes = page_of(lake, tmp_path)
    assert "<img" in page and "Their words." in page and "1 figure with no licence" in notes
    page, _ = page_of(lake, tmp_path, "--shareable")
    assert "<img" not in page and "Their words." not in page and "Key: " in page
    page, notes = page_of(lake, tmp_path, "--against", "hidden")
    assert "Key: " in page and "1 key that the version hides" in notes
    assert "Key: " not in page_of(lake, tmp_path, "--against", "hidden", "--shareable")[0]


def test_a_lost_image_costs_the_page_only_that_figure(lake, tmp_path):
    sit(lake, "m/a", right_on(lambda row: row.question_id not in ("p1-o", "p2-o")))
    questions = json.loads(printed(lake, "v1", "--json").splitlines()[0])["questions"]
    lake.location.delete(questions["p1-o"]["image_path"])
    page, _ = page_of(lake, tmp_path)
    assert (page.count("<img"), page.count("lost or damaged")) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "no evaluation 'nothing'"),
        (["v1", "--shareable"], "is for --html"),
        (["v1", "--html", "no/such/report.html"], "no such folder"),
        (["v1", "--cutoff", "spring"], "--cutoff"),
    ],
)
def test_wrong_usage_is_named(lake, arguments, message):
    assert message in printed(lake, *arguments, expect=2)
