import json
from collections import Counter
from datetime import date

import pytest
from click.testing import CliRunner

from chartmine.cli import main
from chartmine.cli.filters import quarter_days
from chartmine.errors import UsageError
from chartmine.selection import Filters, Selection, chosen, select
from chartmine.selection.filters import conditions
from storage.lake import Lake
from storage.records.reviews import Edit
from tests.made_up import attempt, later, made_up_lake, paper_attempts, question, review, ruling

ARXIV = "http://arxiv.org/licenses/nonexclusive-distrib/1.0/"


def make(lake, name="s", replace=False, **fields):
    return select(lake, Selection(name=name, made_at=later(), **fields), replace=replace)


def ids(lake, name="s", keep_in=None, **filters):
    with lake.snapshot() as snapshot:
        chosen(snapshot, name, Filters(**filters), keep_in=keep_in)
        return [
            one for (one,) in snapshot.database.sql("SELECT question_id FROM chosen ORDER BY rank").fetchall()
        ]


def decide(lake, question_id, verdict, **fields):
    decision = review(question_id, verdict, figure_id=question_id[:5], **fields)
    lake.append([decision])
    return decision


def edit(lake, parent, child, **fields):
    made = question(child, parent[:5], origin="reviewer", template=None)
    return decide(lake, parent, "edit", edit=Edit(question=made), **fields)


def grow(lake, first=10, papers=20):
    lake.commit([one for n in range(first, first + papers) for one in paper_attempts(lake, f"p{n}")])


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake", papers=5)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    lake = Lake(str(tmp_path_factory.mktemp("varied")), create=True)
    papers = {
        "a": {"categories": ("cs.LG", "stat.ML"), "submitted": date(2026, 7, 1)},
        "b": {"categories": ("cs.CV",), "submitted": date(2026, 9, 30), "venue": "CVPR", "year": 2027},
        "c": {"categories": ("cs.LG",), "submitted": date(2026, 10, 1), "license": ARXIV},
        "d": {"license": None, "kind": "flowchart", "title": "It's {odd}"},
    }
    lake.commit([one for name, paper in papers.items() for one in paper_attempts(lake, name, **paper)])
    written = question("a-f0-w", "a-f0", origin="openai/x", template=None, format="open", skill="reasoning")
    lake.commit([attempt("a", written, stage="write openai/x")])
    return lake


@pytest.fixture(scope="module")
def opened(varied):
    with varied.snapshot() as snapshot:
        yield snapshot


def run(lake, *arguments):
    return CliRunner().invoke(main, ["select", "--lake", lake.url, *arguments])


@pytest.mark.parametrize(
    ("filters", "papers"),
    [
        ({"licenses": ("open",)}, "ab"),
        ({"categories": ("CS.lg",)}, "ac"),
        ({"categories": ("stat",)}, "a"),
        ({"venues": ("cvpr",)}, "b"),
        ({"years": (2026,)}, "ac"),
        ({"since": date(2026, 7, 1), "until": date(2026, 9, 30)}, "ab"),
        ({"kinds": ("Flowchart",)}, "d"),
        ({"origins": ("model",)}, "a"),
        ({"formats": ("open",), "skills": ("reasoning",)}, "a"),
        ({"papers": ("b", "'); --{x}")}, "b"),
        ({"where": "title = 'It''s {odd}' AND caption LIKE '%f1%' AND answer = '2'"}, "d"),
    ],
)
def test_filters_take_the_papers_that_they_name(opened, filters, papers):
    tests = " AND ".join(f"({test.sql})" for test in conditions(opened, Filters(**filters), "scratch"))
    assert set(opened.database.sql(f"SELECT paper_id FROM questions q WHERE {tests}").fetchall()) == set(
        zip(papers)
    )


@pytest.mark.parametrize(
    "filters",
    [
        {"kinds": ("photo",)},
        {"licenses": ("mit",)},
        {"where": "nope > 1"},
        {"where": "true; DROP VIEW papers"},
    ],
)
def test_a_bad_filter_is_wrong_usage(opened, filters):
    with pytest.raises(UsageError):
        chosen(opened, None, Filters(**filters))


def test_the_last_quarter_can_lie_in_the_last_year():
    assert quarter_days("last", date(2027, 1, 1)) == (date(2026, 10, 1), date(2026, 12, 31))
    assert quarter_days("2024-q1", date(2027, 1, 1)) == (date(2024, 1, 1), date(2024, 3, 31))


def test_caps_hold_and_the_seed_decides_the_draw(lake):
    for name, seed in (("s", 1), ("same", 1), ("other", 2)):
        make(lake, name, size=14, per_paper=3, per_figure=2, seed=seed)
    drawn = ids(lake)
    assert len(drawn) == 14
    assert max(Counter(one[:2] for one in drawn).values()) == 3
    assert max(Counter(one[:5] for one in drawn).values()) == 2
    assert drawn == ids(lake, "same") != ids(lake, "other")


def test_a_scarce_format_gets_its_share_before_the_caps_are_used_up(varied):
    found = select(
        varied, Selection(name="m", size=4, per_paper=1, mix=(3, 0, 1), made_at=later()), dry_run=True
    )
    assert found.by_format == {"choice": 3, "open": 1}


def test_what_is_rejected_or_withdrawn_is_topped_up_and_the_rest_stays(lake):
    make(lake, size=10)
    before = ids(lake)
    decide(lake, before[0], "reject")
    lake.append([ruling("withdraw_paper", before[1][:2])])
    kept = [one for one in before[1:] if one[:2] != before[1][:2]]
    after = ids(lake)
    assert len(after) == 10
    assert after[: len(kept)] == kept
    assert not set(after[len(kept) :]) & set(before)


def test_draws_and_top_ups_that_were_handed_out_or_reviewed_stay_as_the_lake_grows(lake):
    make(lake, size=6)
    decide(lake, ids(lake)[0], "reject")
    decide(lake, ids(lake, keep_in=lake)[0], "reject")
    before = ids(lake)
    decide(lake, before[-1], "accept")
    grow(lake)
    assert ids(lake) == before


@pytest.mark.slow
def test_an_undone_rejection_does_not_push_out_a_reviewed_top_up(lake):
    make(lake, size=3)
    rejection = decide(lake, ids(lake)[0], "reject")
    top_up = ids(lake, keep_in=lake)[-1]
    decide(lake, top_up, "accept")
    decide(lake, rejection.question_id, "undo", supersedes=rejection.review_id)
    after = ids(lake)
    assert len(after) == 3
    assert top_up in after


def test_an_edit_of_an_edit_keeps_the_place_although_it_fails_the_filters(lake):
    make(lake, size=4, filters=Filters(origins=("computed",)))
    first, parent, *rest = ids(lake)
    edit(lake, parent, f"{parent}-child")
    edit(lake, f"{parent}-child", f"{parent}-grandchild", reviewer="b")
    assert ids(lake) == [first, f"{parent}-grandchild", *rest]


def test_filters_narrow_a_selection_and_draw_nothing_more(lake):
    make(lake, size=12)
    assert ids(lake, papers=("p1",)) == [one for one in ids(lake) if one.startswith("p1")]


def test_a_disputed_edit_takes_one_place(lake):
    edit(lake, "p0-f0-q0", "child")
    decide(lake, "p0-f0-q0", "accept", reviewer="b")
    every = ids(lake, None)
    assert "p0-f0-q0" in every
    assert "child" not in every


def test_twins_come_and_go_with_their_family_outside_the_size(lake):
    make(lake, size=3, per_paper=1)
    first, *rest = ids(lake)
    lake.commit(
        [attempt(first[:2], question("twin", first[:5], variant_id="v", family_id=first), stage="twins")]
    )
    assert ids(lake) == [first, "twin", *rest]
    decide(lake, first, "reject")
    after = ids(lake)
    assert len(after) == 3
    assert "twin" not in after


@pytest.mark.slow
def test_a_larger_size_keeps_what_was_drawn_but_needs_replace(lake):
    make(lake, size=4)
    before = ids(lake)
    grow(lake)
    with pytest.raises(UsageError, match="--replace"):
        make(lake, size=8)
    make(lake, size=8, replace=True)
    after = ids(lake)
    assert (after[:4], len(after)) == (before, 8)


def test_a_short_selection_names_the_dearest_filter(varied):
    flags = [
        "--size",
        "20",
        "--license",
        "open",
        "--category",
        "cs",
        "--quarter",
        "2026Q3",
        "--per-paper",
        "2",
    ]
    result = run(varied, "short", *flags, "--dry-run")
    assert result.exit_code == 0
    assert "Only 4 of the 20" in result.stderr
    assert "--per-paper 2 costs most: 9 more without it" in result.stderr
    assert "public export" not in result.stderr


def test_a_selection_of_nothing_is_refused_and_not_stored(varied):
    result = run(varied, "none", "--license", "cc0", "--kind", "data_chart")
    assert result.exit_code == 1
    assert "--license cc0 costs most: 19 more" in result.stderr
    assert json.loads(run(varied, "--json").stdout) == []


def test_papers_that_cannot_ship_are_warned_of(varied):
    assert "leave out 12 of these questions" in run(varied, "all", "--dry-run").stderr


def test_a_selection_is_made_shown_listed_and_deleted(lake):
    assert run(lake, "s", "--size", "4").exit_code == run(lake, "s", "--size", "4").exit_code == 0
    first, second, *_ = ids(lake)
    decide(lake, first, "accept")
    decide(lake, second, "reject")
    shown = json.loads(run(lake, "s", "--json").stdout)
    assert (shown["by_state"], shown["dropped"]) == ({"reviewed": 1, "unreviewed": 3}, 1)
    assert run(lake).stdout.splitlines()[1].split() == ["s", "4", "4", "1", "3", "--size", "4"]
    assert run(lake, "s", "--delete").exit_code == 0
    with pytest.raises(UsageError, match="no selection 's'"):
        ids(lake)


def test_a_selection_whose_file_has_gone_is_named_and_hides_no_other(lake, tmp_path):
    (wanted := tmp_path / "wanted.csv").write_text("paper_id\np1\n")
    make(lake, "filed", filters=Filters(where=f"paper_id IN (FROM '{wanted}')"))
    wanted.unlink()
    assert run(lake).exit_code == 0
    make(lake, size=4)
    listed = run(lake, "--json")
    assert [one["selection"]["name"] for one in json.loads(listed.stdout)] == ["s"]
    assert "'filed' cannot be drawn" in listed.stderr
    with pytest.raises(UsageError, match=r"'filed' cannot be drawn.*wanted\.csv.*--delete"):
        ids(lake, "filed")
    assert run(lake, "filed", "--delete").exit_code == 0
