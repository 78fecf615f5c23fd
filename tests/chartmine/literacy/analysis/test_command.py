import json
import shutil

import pytest

from chartmine.evaluation.running import open_questions
from chartmine.evaluation.running.register import Examinee, enrol, outline
from chartmine.literacy import analysis
from chartmine.literacy.analysis.forms import as_page, as_text
from chartmine.literacy.analysis.trials import CHART, NO_CHART, OPEN
from chartmine.literacy.experiments import EXPERIMENTS, exam_name
from chartmine.literacy.items import ITEMS
from chartmine.literacy.storing import add_test
from storage.lake import Lake
from tests.chartmine.evaluation.report.sitting import perfect, sit
from tests.chartmine.evaluation.report.test_forms import CONTROLS, MARKUP, opened
from tests.chartmine.export.making import command
from tests.chartmine.literacy.analysis.simulated import report_of, simulated
from tests.chartmine.review.web.browser import chromium, needs_chromium


def first_option(trial):
    return "A" if trial.options else "I don't know"


def reader(trial):
    said = first_option(trial) if "image" in trial.withheld else perfect(trial)
    return said, {"seconds": 2, "cost": 0.01}


def take(lake, model, respond, experiments=EXPERIMENTS, seed=0):
    for one in experiments:
        shown = {name: getattr(one.condition, name) for name in ("image", "options", "rotate")}
        sit(lake, model, respond, exam_name(seed, anonymous=one.anonymous), **shown)


def printed(lake, *arguments, expect=0):
    return command(
        "literacy", "report", "--lake", lake.location.url, "--resamples", 100, *arguments, expect=expect
    )


@pytest.fixture(scope="module")
def _taken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taken") / "lake"
    add_test(lake := Lake(str(folder), create=True), 0)
    take(lake, "made/reader", reader)
    take(lake, "made/first", first_option, (CHART, OPEN))
    return folder


@pytest.fixture
def lake(_taken, tmp_path):
    return Lake(str(shutil.copytree(_taken, tmp_path / "lake")))


def test_a_reader_gains_from_the_chart_and_one_letter_scores_exactly_chance(lake):
    found = json.loads(printed(lake, "--json").splitlines()[0])
    chance = sum(1 / item.options for item in ITEMS) / len(ITEMS)
    scores = [one["slices"][0]["models"] for one in found["accuracy"]]
    assert [one["reader"]["value"] for one in scores[:5]] == pytest.approx([1, chance, 1, 0, 1])
    assert [one["first"]["value"] for one in scores] == [pytest.approx(chance), None, 0, None, None, None]
    assert found["gains"][0]["models"]["reader"]["value"] == pytest.approx(1 - chance)
    exact, blind = (one for one in found["free_answers"] if one["model"] == "reader")
    assert (exact["relative_error"]["numbers"], exact["relative_error"]["mean"]) == (16, 0)
    assert (exact["ranges"]["jaccard"]["value"], exact["ranges"]["jaccard"]["questions"]) == (1, 5)
    assert (blind["errors"]["unknown"]["value"], blind["relative_error"]) == (1, None)
    assert found["spending"][0]["cost_per_test"] == pytest.approx(0.53)


def test_a_model_or_a_seed_that_is_not_there_is_named_with_those_that_are(lake, tmp_path):
    assert "made/reader, made/first did" in printed(lake, "--model", "other", expect=2)
    assert "has results for 0" in printed(lake, "--seed", 4, expect=2)
    assert "no such folder" in printed(lake, "--html", tmp_path / "no" / "page.html", expect=2)
    assert "chartmine literacy run" in printed(Lake(str(tmp_path / "empty"), create=True), expect=2)


@pytest.mark.slow
def test_missing_and_unreadable_answers_are_told_and_only_the_unreadable_are_wrong(lake):
    take(
        lake, "other/reader", lambda trial: {0: perfect(trial), 1: "A or B"}.get(trial.rotation), (NO_CHART,)
    )
    found = analysis.report(lake, models=["other/reader"], resamples=100)
    assert found.accuracy[1].slices[0].models["reader"].value == 0.5
    missing, unread = found.warnings
    assert "71 of 177 answers are missing" in missing
    assert "53 of 106 responses pick no single option" in unread


@pytest.mark.slow
def test_examinees_of_one_name_are_kept_apart(lake):
    questions = open_questions(lake.location, exam_name(0))
    examinee = Examinee("model", "made/first", identity=1, profile={"temperature": 1})
    enrol(lake, outline(lake, examinee, questions, OPEN.condition))
    take(lake, "other/reader", first_option, (OPEN,))
    found = analysis.report(lake, resamples=100)
    assert [name.partition(".")[0] for name in found.models] == ["made/reader", "first", "other/reader"]
    assert "53 of 53 answers are missing" in found.warnings[0]
    assert found.accuracy[2].slices[0].models[found.models[1]].questions == 53


@pytest.mark.slow
def test_results_for_two_seeds_are_not_mixed(lake):
    add_test(lake, 1)
    take(lake, "made/reader", first_option, (OPEN,), seed=1)
    assert "seeds 0, 1: choose one" in printed(lake, expect=2)
    assert analysis.report(lake, seed=1).answers == 53


@pytest.mark.slow
def test_a_models_name_stays_text():
    names = (MARKUP[:55], CONTROLS)
    report = report_of(simulated(lambda *_: 0, models=names, experiments=(CHART, OPEN), each=None), 100)
    assert as_text(report, 100).replace("\n", "").isprintable()
    assert b"<b id=planted>" not in as_page(report).html
    assert b"&lt;b id=planted&gt;" in as_page(report).html


@pytest.mark.slow
@needs_chromium
def test_the_page_fetches_nothing_and_has_the_papers_plots(lake, tmp_path):
    text = printed(lake, "--html", tmp_path / "report.html")
    assert "The chart makes a clear difference to reader" in text
    with chromium() as browser:
        page = opened(browser, tmp_path)
        assert page.locator("script").count() == 0
        assert page.locator("#regression .rows").first.locator("polygon").count() == 2 * 12
        assert page.locator("#free .rows").count() == 1 + 4
        assert page.locator("#cost polyline").count() == 6
        page.get_by_text("Experiment 1: chart, options, in detail").click()
        assert page.locator("details[open] tbody tr").count() == 53
