import json
import shutil

import pytest
from msgspec import structs

from storage.lake import Lake
from storage.records.questions import UNDETERMINED, Check, Evidence, question_id_of
from storage.versions import open_version
from tests.chartmine.export.making import ask, command, correct, export, files_of
from tests.made_up import review

EVERY_FORMAT = ("jsonl", "llava", "lmms-eval", "vlmevalkit")


def keyed(answer, **fields):
    """Eight questions whose ids hash their keys, as real ones do."""
    ids = {text: question_id_of("p0-f0", text, ("1", "2", "3", "4"), answer) for text in "abcdefgh"}
    return [{"question_id": one, "question": text, "answer": answer} | fields for text, one in ids.items()]


def test_no_published_byte_depends_on_a_hidden_key(lake, tmp_path):
    other = Lake(str(shutil.copytree(lake.url, tmp_path / "other")))
    ask(
        lake,
        *keyed("3", tolerance=0.5, steps=2, evidence=Evidence("value"), checks=(Check("blind", True, "3"),)),
    )
    ask(other, *keyed(UNDETERMINED, answerable=False))
    one, two = (export(it, splits="0:0:1", hide_test_keys=True, formats=EVERY_FORMAT) for it in (lake, other))
    assert files_of(one.folder) == files_of(two.folder)

    public = open_version(str(one.folder))
    own = [row for row in open_version(str(one.folder), lake.location).questions() if row.question == "a"]
    assert not public.has_keys
    assert (own[0].answer, own[0].as_question().evidence) == ("3", Evidence("value"))
    (shown,) = (row for row in public.questions() if row.question_id == own[0].public_id)
    assert structs.replace(own[0].without_keys(), public_id=None, public_family_id=None) == shown
    with pytest.raises(ValueError, match="hidden"):
        shown.as_question()


def test_a_corrected_key_is_an_erratum_of_the_next_version(lake):
    ask(lake, {"question_id": "misread", "question": "How high?", "answer": "1"})
    export(lake, splits="1:0:0")
    correct(lake, "p0-f0-q0", "edited", "3")
    correct(lake, "edited", "edited-again", "4")
    correct(lake, "p0-f0-q1", "reworded", "2")
    lake.append([review("misread", "reject")])
    ask(lake, {"question_id": "reread", "question": "How high?", "answer": "2"}, stage="again")
    done = export(lake, "v2", splits="1:0:0")
    assert [(e.version, e.old_id, e.new_id, e.old_answer, e.new_answer) for e in done.manifest.errata] == [
        ("v1", "misread", "reread", "1", "2"),
        ("v1", "p0-f0-q0", "edited-again", "2", "4"),
    ]
    assert "## Errata" in (done.folder / "README.md").read_text()
    found = json.loads(command("versions", "diff", "v1", done.folder, "--json", "--lake", lake.url))
    assert (found["added"], found["removed"], len(found["corrected"])) == (["reworded"], ["p0-f0-q1"], 2)
    assert "No differences" in command("versions", "diff", "v1", "v1", "--lake", lake.url)


def test_errata_of_hidden_keys_are_only_counted(lake):
    export(lake, splits="0:0:1", hide_test_keys=True)
    correct(lake, "p0-f0-q0", "edited", "3")
    manifest = export(lake, "v2", hide_test_keys=True).manifest
    assert (manifest.errata, manifest.hidden_errata) == ((), 1)


def test_verify_names_what_changed_and_write_restores_it(lake, tmp_path, monkeypatch):
    folder = export(lake, formats=("jsonl",)).folder
    before = files_of(folder)
    assert [row["name"] for row in json.loads(command("versions", "--lake", lake.url, "list", "--json"))] == [
        "v1"
    ]
    shard = next((folder / "data").iterdir())
    shard.write_bytes(shard.read_bytes()[:-1])
    (folder / "README.md").unlink()
    said = command("versions", "verify", "--lake", lake.url, expect=1)
    assert f"changed: {shard}" in said
    assert f"missing: {folder / 'README.md'}" in said
    command("versions", "write", "v1", "--out", tmp_path / "again", "--lake", lake.url)
    assert files_of(tmp_path / "again") == before
    (tmp_path / "lakeless").mkdir()
    monkeypatch.chdir(tmp_path / "lakeless")
    assert "intact" in command("versions", "verify", tmp_path / "again")
