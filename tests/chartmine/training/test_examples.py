from contextlib import contextmanager

from msgspec.structs import replace

from chartmine.evaluation.scoring import score
from chartmine.export.job import export
from chartmine.export.plan import Plan as Export
from chartmine.training import examples
from chartmine.training.examining import exam_for
from chartmine.training.made_answers import made_answers
from chartmine.training.plan import Plan
from chartmine.training.pool import open_pool
from qa_generation.answers import Key
from storage.records.figures import Graphic
from storage.records.judgements import Judgement
from storage.records.reviews import Edit
from storage.versions import open_version
from tests.chartmine.training.conftest import place
from tests.made_up import later, paper_attempts, question, review, ruling

PLAN = Plan(version="v1")


@contextmanager
def pooled(lake, plan=PLAN):
    version = open_version("v1", lake.location)
    with open_pool(lake, version, exam_for(lake, version, plan)) as pool:
        yield pool


def figures(lake):
    with pooled(lake) as pool:
        return sorted(pool.figures)


def test_only_papers_of_the_train_split_are_used_and_the_exam_is_from_validation(lake):
    lake.commit([*paper_attempts(lake, "p9"), *paper_attempts(lake, "literacy-0", generated=True)])
    with pooled(lake) as pool:
        assert {paper for paper, *_ in pool.figures.values()} == {"p0", "p1", "p2"}
        assert {row.paper_id for row in pool.rows()} == {"p0", "p1", "p2"}
        assert pool.unplaced_papers == 1
    assert {row.paper_id for row in exam_for(lake, open_version("v1", lake.location), PLAN).rows} == {
        "p3",
        "p4",
    }


def test_a_paper_that_any_set_of_splits_tests_on_is_left_out(lake):
    place(lake, "other", p0="test", p1="validation")
    assert figures(lake) == ["p1-f0", "p1-f1", "p2-f0", "p2-f1"]


def test_a_figure_that_looks_like_one_of_a_held_out_paper_is_left_out(lake):
    def hashed(paper, phash):
        extracted = paper_attempts(lake, paper)[0]
        records = [
            replace(one, phash=phash) if isinstance(one, Graphic) and one.figure_id.endswith("f1") else one
            for one in extracted.records
        ]
        return replace(extracted, records=tuple(records), unit=replace(extracted.unit, generation=2))

    lake.commit([hashed("p0", "a" * 63 + "b"), hashed("p1", "5" * 64), hashed("p5", "a" * 64)])
    assert figures(lake) == ["p0-f0", "p1-f0", "p1-f1", "p2-f0", "p2-f1"]


def test_what_was_withdrawn_or_rejected_since_the_export_is_left_out(lake):
    lake.append([ruling("withdraw_paper", "p2")])
    lake.append(
        [
            review(None, "reject_figure", figure_id="p1-f0"),
            review("p0-f0-q0", "reject", reason="wrong_answer"),
        ]
    )
    with pooled(lake) as pool:
        assert sorted(pool.figures) == ["p0-f0", "p0-f1", "p1-f1"]
        assert {row.question_id for row in pool.rows() if row.figure_id == "p0-f0"} == {
            "p0-f0-q1",
            "p0-f0-q2",
        }


def test_the_seed_takes_whole_figures_and_leaves_the_other_half_unlabelled(lake):
    with pooled(lake) as pool:
        rows = examples.seed_rows(pool, PLAN)
        assert len(examples.seed_rows(pool, replace(PLAN, seed_questions=100))) == 18
    assert (len(rows), len({row.figure_id for row in rows})) == (9, 3)
    answering, writing = examples.annotator_examples(rows[:1])
    assert (answering.reply, writing.reply.splitlines()[-1]) == ("Answer: B", "Answer: B")
    assert rows[0].question in answering.prompt and rows[0].question not in writing.prompt


def judgement(question_id, points, person=False):
    fields = {
        "case_id": question_id,
        "answer": "2",
        "response": "About two.",
        "rubric": "r",
        "judged_at": later(),
    }
    return Judgement(question_id=question_id, judge=f"j{points}", person=person, points=points, **fields)


def test_the_scorer_learns_from_judges_reviewers_and_made_answers_of_train_papers(lake):
    lake.append([judgement("p0-f0-q0", 3, person=True), judgement("p0-f0-q0", 5), judgement("p5-f0-q0", 1)])
    rekeyed = replace(question("p0-f1-q2", "p0-f1"), question_id="heir", answer="3")
    reworded = replace(question("p1-f0-q0", "p1-f0"), question_id="heir2", question="In other words?")
    lake.append(
        [
            review("p0-f1-q0", figure_id="p0-f1"),
            review("p0-f1-q1", "reject", figure_id="p0-f1", reason="wrong_answer"),
            review("p0-f1-q2", "edit", figure_id="p0-f1", edit=Edit(rekeyed)),
            review("p1-f0-q0", "edit", figure_id="p1-f0", edit=Edit(reworded)),
            review("p3-f0-q0", figure_id="p3-f0"),
        ]
    )
    with pooled(lake) as pool:
        rows = examples.seed_rows(pool, PLAN)
        found = examples.scorer_examples(pool, rows, PLAN)
        computed = examples.scorer_examples(pool, rows, replace(PLAN, computed_only=True))

    def of(source):
        return sorted(
            (one.question_id, one.reply, bool(one.image_path)) for one in found if one.source == source
        )

    assert of("judgement") == [("p0-f0-q0", "Score: 3", False), ("p0-f0-q0", "Score: 3", True)]
    assert {name: reply[-1] for name, reply, _ in of("review")} == {
        **{"p0-f1-q0": "5", "heir": "5", "heir2": "5"},
        **{"p0-f1-q1": "0", "p0-f1-q2": "0"},
    }
    assert sorted(reply for _, reply, _ in of("made_answer")) == ["Score: 0"] * len(rows) + [
        "Score: 5"
    ] * len(rows)
    assert all(("<key>" in one.prompt) == (one.image_path is None) for one in found)
    assert {one.source for one in computed} == {"made_answer"}


def test_the_scorer_is_not_taught_a_score_that_the_review_does_not_bear_out(lake):
    respelt = question("heir", "p0-f1", question="What is p0-f1-q2?", options=("1", "two"), answer="two")
    lake.append([judgement("p0-f0-q0", 5)])
    lake.append(
        [
            review("p0-f0-q0", "reject", reason="wrong_key"),
            review("p0-f0-q1", "reject", reason="duplicate"),
            review("p0-f0-q2", "reject", reason="no_figure_needed"),
            review("p0-f1-q2", "edit", figure_id="p0-f1", edit=Edit(respelt)),
        ]
    )
    with pooled(lake) as pool:
        found = examples.scorer_examples(pool, [], PLAN)
    assert sorted((one.question_id, one.reply) for one in found) == [
        ("heir", "Score: 5"),
        ("p0-f0-q0", "Score: 0"),
    ]


def test_what_is_rejected_or_held_out_after_the_examples_are_drawn_is_no_longer_taught(lake):
    with pooled(lake) as pool:
        drawn = list(examples.annotator_examples(pool.rows()))
    lake.append([review("p0-f0-q0", "reject", reason="wrong_key")])
    place(lake, "other", p1="test")
    with pooled(lake) as pool:
        left = list(examples.still_allowed(pool, [*drawn, *examples.scorer_examples(pool, [], PLAN)]))
    assert {one.paper_id for one in left} == {"p0", "p2"}
    assert [one.reply for one in left if one.question_id == "p0-f0-q0"] == ["Score: 0"]


def test_versions_whose_names_begin_alike_have_exams_of_their_own(lake):
    names = ["benchmark-of-2026-01", "benchmark-of-2026-02"]
    for name in names:
        export(lake, name, Export(include_unreviewed=True), None)
    assert len({exam_for(lake, open_version(name, lake.location), PLAN).name for name in names}) == 2


def test_without_a_validation_split_the_exam_is_from_the_test_split_with_its_hidden_keys(lake):
    place(lake, "two", p0="train", p1="train", p2="train", p3="train", p4="train", p5="test")
    export(lake, "v2", Export(include_unreviewed=True, split_set="two", hide_test_keys=True), None)
    exam = exam_for(lake, open_version("v2", lake.location), PLAN)
    assert {(row.paper_id, row.answer) for row in exam.rows} == {("p5", "2")}


def test_made_answers_are_right_and_wrong_by_the_rules_of_scoring(lake):
    row = next(open_version("v1", lake.location).questions(images=False))
    opened = replace(row, format="open", options=())
    rows = [
        replace(row, question_id="choice", options=("1", "2", "Cannot be determined")),
        replace(row, question_id="truth", format="true_false", options=(), answer="False"),
        replace(opened, question_id="amount", answer="0.40", tolerance=0.02),
        replace(opened, question_id="tiny", answer="3e-05", tolerance=2e-06),
        replace(opened, question_id="count", answer="0"),
        replace(opened, question_id="lone name", answer="Adam", template="other"),
        replace(row, question_id="written", origin="openai/x"),
    ]
    for seed in range(10):
        made = {one.question.question_id: one for one in made_answers(rows, seed)}
        assert made.keys() == {"choice", "truth", "amount", "tiny", "count"}
        assert (made["choice"].wrong, made["truth"].wrong) == ("1", "True")
        assert made["count"].wrong in ("1", "2")
        for one in made.values():
            assert score(one.right, Key.of(one.question)).correct
            assert score(one.wrong, Key.of(one.question)).correct is False
