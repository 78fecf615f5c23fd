import pytest

from chartmine.review.web.tokens import Tokens
from tests.chartmine.review.web.browser import Reviewer, chromium, needs_chromium
from tests.chartmine.review.web.serving import HOSTILE, SECRET, app_over, hostile_lake, on_loopback
from tests.made_up import rows

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def states(lake):
    return dict(rows(lake, "SELECT question_id, review_state FROM review_states"))


def assert_only_text(one, *selectors):
    for selector in selectors:
        assert HOSTILE in one.text(selector), selector
    assert one.page.locator('img[src="x"], body script').count() == 0
    assert one.page.title() != "ran"
    assert one.faults == []


def test_a_batch_is_reviewed_by_keyboard_alone(browser, tmp_path):
    lake = hostile_lake(tmp_path, figures=3)
    with app_over(lake) as app, on_loopback(app) as url:
        one = Reviewer(browser, url, "a")
        one.press("c")
        assert_only_text(one, ".wording", ".options", ".caption p", ".context", ".paper", ".facts", ".check")
        one.page.wait_for_selector(".evidence .cited")
        image, ring = (
            one.page.locator(part).first.bounding_box() for part in (".sheet img", ".evidence .mark")
        )
        assert (ring["x"] + ring["width"] / 2 - image["x"]) / image["width"] == pytest.approx(
            80 / 160, abs=0.01
        )
        assert (ring["y"] + ring["height"] / 2 - image["y"]) / image["height"] == pytest.approx(
            80 / 120, abs=0.01
        )
        one.press("h", "+")
        assert one.page.locator(".evidence .mark").count() == 0
        assert one.page.locator(".sheet img").bounding_box()["width"] > image["width"]

        accepted = one.question_id
        one.do("a")
        rejected = one.question_id
        one.do("a")
        one.do("u")
        assert one.question_id == rejected
        one.press("r", "n")
        one.enter(HOSTILE)
        one.do("2")
        edited = one.question_id
        one.press("w")
        one.page.keyboard.insert_text("How many?")
        one.press("Tab", "Tab")
        one.enter("007")
        one.settle()
        one.press("e")
        one.enter(" Reworded.")
        one.settle()

        skipped = one.question_id
        one.do("k", "l", "Space", "Enter")
        one.do("s")
        changed = one.question_id
        one.do("a")
        one.do("a")
        dropped = one.question_id
        one.do("x", "1")
        assert one.page.get_by_text("Nothing is left").is_visible()
        one.do("u")
        assert one.question_id == dropped
        one.do("f", "1")
        assert one.page.get_by_text("Nothing is left").is_visible()

        one.go("H", "tbody tr")
        assert_only_text(one, "tbody")
        one.press("j", "j", "j", "Enter")
        one.settle()
        assert one.question_id == changed
        one.press("r", "1")
        one.page.wait_for_selector("text=The key is wrong >> xpath=ancestor::td")
        assert one.faults == []

    found = states(lake)
    expected = ["reviewed", "rejected", "replaced", "unreviewed", "rejected", "rejected"]
    assert [found[name] for name in (accepted, rejected, edited, skipped, changed, dropped)] == expected
    assert rows(lake, "SELECT question_id, note FROM reviews WHERE reason = 'ambiguous'") == [
        (rejected, HOSTILE)
    ]
    assert rows(lake, "SELECT question, answer FROM questions WHERE origin = 'reviewer' ORDER BY 1") == [
        ("How many?", "007"),
        (f"What is {edited}? {HOSTILE} Reworded.", "2"),
    ]
    assert rows(lake, f"SELECT chart_types FROM figures WHERE figure_id = '{skipped[:5]}'") == [
        (["line", "scatter"],)
    ]


def test_the_rest_of_a_figure_is_skipped_with_one_key(browser, tmp_path):
    with app_over(hostile_lake(tmp_path)) as app, on_loopback(app) as url:
        one = Reviewer(browser, url, "a")
        first = one.question_id
        assert one.text(".facts .id") == first
        one.do("a")
        one.do("Shift+S")
        assert one.text("#status") == "Skipped 2 questions"
        assert (one.question_id[:5] == first[:5], one.text(".panel h2")) == (False, "1 of 3 on this figure")
        assert one.faults == []


def test_neither_a_held_key_nor_a_failed_request_decides_or_loses_anything(browser, tmp_path):
    lake = hostile_lake(tmp_path)
    with app_over(lake) as app, on_loopback(app) as url:
        one = Reviewer(browser, url, "a")
        for _ in range(3):
            one.page.keyboard.down("a")
            one.settle()
        one.page.keyboard.up("a")
        assert one.text("#progress strong") == "1"

        # The page itself presses again as the next question appears, so a slow machine cannot stretch the pause.
        one.page.evaluate(
            """() => new MutationObserver((_, observer) => {
                observer.disconnect();
                document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true}));
            }).observe(document.querySelector(".panel .body"), {childList: true})"""
        )
        one.page.route(
            "**/api/decide", lambda route: (one.page.wait_for_timeout(200), route.continue_()), times=1
        )
        one.do("a")
        assert one.text("#progress strong") == "2"

        shown = one.question_id
        one.page.route("**/api/decide", lambda route: route.abort(), times=2)
        one.do("a")
        assert "Not saved" in one.text("#alert")
        assert one.question_id == shown
        one.press("e")
        one.enter(" Kept.")
        one.page.wait_for_selector("dialog .problem:has-text('Not saved')")
        one.do("Enter")
        assert one.text("#alert") == ""
    assert rows(lake, "SELECT verdict FROM reviews ORDER BY decided_at") == [
        ("accept",),
        ("accept",),
        ("edit",),
    ]
    assert rows(lake, "SELECT right(question, 5) FROM questions WHERE origin = 'reviewer'") == [("Kept.",)]


@pytest.mark.slow
def test_blind_reviewers_disagree_and_a_lead_settles_it(browser, tmp_path):
    lake, tokens = hostile_lake(tmp_path / "lake", figures=1, questions=1), Tokens(tmp_path)
    with app_over(lake, tokens, review_blind=True, review_double_share=1) as app, on_loopback(app) as url:
        for name, answer, verdict in (("a", "2", ["a"]), ("b", "3", ["e", "!", "Enter"])):
            one = Reviewer(browser, url, tokens.add(name))
            one.do("a")
            assert SECRET.replace("_", " ") not in one.text("main")
            assert one.page.locator(".key, .evidence .mark").count() == 0
            one.do(answer)
            assert SECRET.replace("_", " ") in one.text("main")
            assert ("Matches" if answer == "2" else "Differs") in one.text(".response")
            one.do(*verdict)

        lead = Reviewer(browser, url, tokens.add("c", lead=True))
        lead.go("J", ".votes")
        lead.settle()
        sides = lead.page.locator(".votes h3").all_text_contents()
        assert sorted(sides) == ["a", "b"]
        lead.do(str(sides.index("b") + 1))
        assert "No disagreement" in lead.text(".empty")

        lead.go("D", ".figures")
        assert "Agreement" in lead.text("main")
        lead.go("G", ".tiles")
        assert_only_text(lead, ".tiles")
        lead.press("j", "Enter")
        lead.page.wait_for_selector(".asked")
        assert lead.faults == []
    assert sorted(states(lake).values()) == ["replaced", "reviewed"]
    assert rows(lake, "SELECT reviewer, response, purpose = 'adjudication' FROM reviews ORDER BY 1") == [
        ("a", "2", False),
        ("b", "3", False),
        ("c", None, True),
    ]
