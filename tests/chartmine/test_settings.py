from pathlib import Path

import pytest

from chartmine.errors import UsageError
from chartmine.settings import load_settings


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(text, encoding="utf-8"):
        Path("chartmine.toml").write_bytes(text.encode(encoding))
        return load_settings()

    return written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wrokers = 2", "no `wrokers`: did you mean `workers`"),
        ("Review-Leads = 'a'", "did you mean `review_leads`"),
        ("workers = 0", "workers"),
        ("lake = \n", "line 1"),
        ("[chartmine]\nworkers = 2", "under no heading"),
        ("max_tokens = 2", "put it under a heading"),
        ('[models."openai/x"]\nbudget = 2', "`budget` under .*openai/x.*: move it above"),
        ('[models."openai/x"]\nmaxtokens = 2', "did you mean `max_tokens`"),
        (r'lake = "C:\Users"', "single quotes"),
        (r'lake = "C:\new"', "single quotes"),
    ],
)
def test_a_bad_setting_is_named_with_its_cure(load, text, message):
    with pytest.raises(UsageError, match=rf"chartmine\.toml.*{message}"):
        load(text)


def test_a_file_from_powershell_is_told_to_be_utf8(load):
    with pytest.raises(UsageError, match="save it again as UTF-8"):
        load("workers = 2", "utf-16")


def test_several_names_may_be_a_list_and_a_condition_may_span_lines(load):
    settings = load('review_leads = ["ann", "bo"]\r\nwhere = """a\r\nOR b"""', "utf-8-sig")
    assert (settings.review_leads, settings.where) == ("ann,bo", "a\nOR b")
