"""Each format is read here the way that its consumer's source reads it."""

import base64
import csv
import importlib
import io
import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image

from storage.lake import Lake
from storage.records.reviews import Edit
from tests.chartmine.export.making import add_twin, ask, column, export, shard_rows
from tests.made_up import made_up_lake, paper_attempts, png, review

HOSTILE = '<script>x</script> | ![i](http://127.0.0.1/i) **b** $x$\n# h\u2028<image> "q"\t`c` &amp;'
AWKWARD = ("None", "N/A", "007", "0.40")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    lake = made_up_lake(tmp_path_factory.mktemp("formats") / "lake", title=HOSTILE, authors=(HOSTILE,))
    ask(
        lake,
        {
            "question_id": "awkward",
            "question": HOSTILE,
            "options": AWKWARD,
            "answer": "007",
            "origin": "<b>&",
        },
        {
            "question_id": "claim",
            "format": "true_false",
            "options": (),
            "answer": "False",
            "needs": "image_and_text",
        },
        {"question_id": "number", "format": "open", "options": (), "answer": "12", "tolerance": 1.0},
    )
    add_twin(lake)
    return export(lake, splits="1:0:0", formats=("jsonl", "llava", "lmms-eval", "vlmevalkit")).folder


def test_jsonl_has_the_rows_of_the_shards(folder):
    lines = [json.loads(line) for line in (folder / "jsonl/train.jsonl").read_text().splitlines()]
    for line, row in zip(lines, shard_rows(folder), strict=True):
        assert (folder / line["image"]).read_bytes() == row["image"]["bytes"]
        assert line | {"image": None} == row | {"image": None}


def test_llava_has_one_image_token_to_a_conversation(folder):
    samples = {
        sample["id"]: sample for sample in json.loads((folder / "llava/train.json").read_text("ascii"))
    }
    human, gpt = samples["awkward"]["conversations"]
    assert (human["from"], human["value"].count("<image>"), gpt) == (
        "human",
        1,
        {"from": "gpt", "value": "Answer: C"},
    )
    assert "Of p0-f0." in samples["claim"]["conversations"][0]["value"]
    assert (folder / samples["awkward"]["image"]).read_bytes() == png("p0-f0")
    assert [name for name, sample in samples.items() if sample["altered"]] == ["p0-twin"]


def test_vlmevalkit_loses_no_option_to_pandas(folder):
    data = pd.read_csv(folder / "vlmevalkit/chartmine_v1_train.tsv", sep="\t").set_index("question_id")
    images = {str(index): str(image) for index, image in zip(data["index"], data["image"], strict=True)}
    awkward, claim = data.loc["awkward"], data.loc["claim"]
    assert tuple(awkward[letter].strip() for letter in "ABCD") == AWKWARD
    assert (awkward["question"], awkward["answer"], claim[claim["answer"]]) == (HOSTILE, "C", "False")
    assert "Of p0-f0." in claim["hint"]
    assert base64.b64decode(images[str(claim["image"])]) == png("p0-f0")
    assert list(data.index[data["altered"]]) == ["p0-twin"]
    opened = pd.read_csv(folder / "vlmevalkit/chartmine_v1_train_open.tsv", sep="\t")
    assert list(opened["question_id"]) == ["number"]
    assert "A" not in opened


def test_the_lmms_eval_task_asks_scores_and_never_guesses(folder, tmp_path):
    class Loader(yaml.SafeLoader):
        pass

    def function(_, node):
        module, _, name = node.value.rpartition(".")
        return getattr(importlib.import_module(module), name)

    Loader.add_constructor("!function", function)
    task = yaml.load((folder / "lmms-eval/train.yaml").read_text(), Loader)
    assert [
        (folder / "lmms-eval" / path).is_file() for path in task["dataset_kwargs"]["data_files"]["train"]
    ] == [True]
    docs, score = {row["question_id"]: row for row in shard_rows(folder)}, task["process_results"]
    assert "C. 007" in task["doc_to_text"](docs["awkward"])
    assert task["doc_to_visual"]({"image": Image.new("L", (2, 2))})[0].mode == "RGB"
    assert (
        score(docs["awkward"], ["Answer: C"])
        == score(docs["number"], ["12.5"])
        == {"accuracy": 1, "unparsed": 0}
    )
    assert score(docs["claim"], ["Answer: True"]) == {"accuracy": 0, "unparsed": 0}
    assert score(docs["awkward"], ["Hmm."]) == {"accuracy": 0, "unparsed": 1}
    assert task["metric_list"][0]["aggregation"]([1, 0]) == 0.5

    submission = score(docs["claim"] | {"answer": None}, ["True"])["submission"]
    importlib.import_module(score.__module__).submit([submission], args=SimpleNamespace(output_path=tmp_path))
    assert json.loads(next(tmp_path.rglob("*.jsonl")).read_text()) == {
        "question_id": "claim",
        "response": "True",
    }


def test_paper_text_stays_text_in_the_card(folder):
    for name in ("README.md", "ATTRIBUTION.md"):
        tokens = MarkdownIt("commonmark").enable("table").parse((folder / name).read_text())
        cells = [token.children for token in tokens if "script" in token.content]
        assert [[(part.type, part.content) for part in cell] for cell in cells] == [
            [("text", " ".join(HOSTILE.split()))]
        ] * 2
    assert "1 rows show an altered figure" in (folder / "README.md").read_text()
    assert "<b>&" in ElementTree.parse(folder / "plots/origin.svg").getroot().itertext()


def test_triplets_need_no_questions_and_follow_decisions_on_figures(lake):
    lake.commit(paper_attempts(lake, "photos", 1, 0, kind="visual_result"))
    lake.append(
        [review(None, "reject_figure"), review(None, "correct", figure_id="p1-f0", edit=Edit(kind="other"))]
    )
    done = export(lake, content="triplets", include_unreviewed=False)
    assert column(done, "figure_id") == ["p0-f1", "p1-f0", "p1-f1", "photos-f0"]
    assert column(done, "kind") == ["data_chart", "data_chart", "other", "visual_result"]


def test_a_tables_boxes_lie_on_its_marks(own_sample_lake):
    done = export(Lake(str(own_sample_lake)), content="tables", include_unlicensed=True)
    inked, headers = [], set()
    for row in shard_rows(done.folder):
        (header, *lines), boxes = csv.reader(io.StringIO(row["table"])), json.loads(row["boxes"])
        headers.add(header[0])
        assert len(lines) == len(boxes) > 0
        image = Image.open(io.BytesIO(row["image"]["bytes"])).convert("L")
        inked += [
            image.crop((x0 - 1, y0 - 1, x1 + 1, y1 + 1)).getextrema()[0] < 230 for x0, y0, x1, y1 in boxes
        ]
    assert headers == {"panel", "from"}
    # A few points fall between the dashes of their line.
    assert sum(inked) > 0.99 * len(inked)
