import gzip
import io
import random
import tarfile
import zipfile
from pathlib import Path

import pytest

from extractors.sources import PaperName, digest, discover, limits, name_of, unpack
from storage.lake import Lake
from storage.records.failures import Refusal

TEX = b"\\documentclass{article}\n\\begin{document}x\\end{document}\n"
FILES = {"main.tex": TEX, "fig/a b.png": random.Random(0).randbytes(30_000)}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_tar(path, files, mode="w:gz", links=None):
    with tarfile.open(path, mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name, target in (links or {}).items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return path


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def cause_of(source, tmp_path):
    with pytest.raises(Refusal) as refusal:
        unpack(source, tmp_path / "out")
    return refusal.value.problem.cause


PACKERS = {
    "p.tar.gz": write_tar,
    "p.gz": write_tar,
    "p.tar": lambda path, files: write_tar(path, files, "w"),
    "P.ZIP": write_zip,
    "zip-by-another-name.tar.gz": write_zip,
}


@pytest.mark.parametrize(("name", "pack"), [*PACKERS.items(), ("p", write_folder)])
def test_every_container_gives_the_same_files(tmp_path, name, pack):
    assert unpack(pack(tmp_path / name, FILES), tmp_path / "out") == ()
    assert contents(tmp_path / "out") == FILES


def test_a_lone_gzipped_file_is_the_main_file(tmp_path):
    (tmp_path / "p.gz").write_bytes(gzip.compress(TEX))
    unpack(tmp_path / "p.gz", tmp_path / "out")
    assert contents(tmp_path / "out") == {"main.tex": TEX}


def test_a_tex_file_brings_its_folder_and_is_named_the_main_file(tmp_path):
    folder = write_folder(tmp_path / "p", {**FILES, "other.tex": TEX})
    unpack(folder / "other.tex", tmp_path / "out")
    found = contents(tmp_path / "out")
    assert found["fig/a b.png"] == FILES["fig/a b.png"]
    assert b"other.tex" in found["00README.json"]


@pytest.mark.parametrize("kept", [20, 1024, 10_000, 29_000])
@pytest.mark.parametrize(("name", "pack"), PACKERS.items())
def test_a_truncated_archive_is_refused(tmp_path, name, pack, kept):
    path = pack(tmp_path / name, FILES)
    path.write_bytes(path.read_bytes()[:kept])
    assert cause_of(path, tmp_path) == "bad_archive"


def tar_header(kind=tarfile.REGTYPE, size=0, **extended):
    member = tarfile.TarInfo("main.tex")
    member.type, member.size, member.pax_headers = kind, size, extended
    return member.tobuf(tarfile.PAX_FORMAT if extended else tarfile.GNU_FORMAT)


def small_zip(method=zipfile.ZIP_STORED, name="main.tex"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("first.tex", TEX, method)
        archive.writestr(zipfile.ZipInfo(name), TEX)
    return file.getvalue()


DAMAGED = {
    "a sparse map of words": tar_header(**{"GNU.sparse.map": "a,b"}) + bytes(1024),
    "a negative size": tar_header(size=-1) + bytes(2048),
    "a size past any file": tar_header(tarfile.GNUTYPE_LONGNAME, 1 << 70) + bytes(1024),
    "a name of a terabyte": tar_header(tarfile.GNUTYPE_LONGNAME, 1 << 40) + bytes(1024),
    "bzip2 that is none": small_zip(zipfile.ZIP_BZIP2).replace(b"BZh", b"BZ?"),
    "an offset before the start": small_zip()[:-6] + b"\xff\xff\0\0\0\0",
}


@pytest.mark.parametrize("data", DAMAGED.values(), ids=DAMAGED)
def test_an_archive_with_a_wild_header_is_refused(tmp_path, data):
    (tmp_path / "p").write_bytes(data)
    assert cause_of(tmp_path / "p", tmp_path) == "bad_archive"


def test_a_member_with_no_name_is_left_out(tmp_path):
    (tmp_path / "p").write_bytes(small_zip(name="name").replace(b"name", bytes(4)))
    assert len(unpack(tmp_path / "p", tmp_path / "out")) == 1
    assert contents(tmp_path / "out") == {"first.tex": TEX}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_not_blamed_on_the_archive(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/main.tex").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        unpack(write_tar(tmp_path / "p", FILES), tmp_path / "out")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_bytes(b"%PDF-1.5"),
        lambda path: path.write_bytes(gzip.compress(b"%PDF-1.5")),
        lambda path: write_tar(path, {"paper.pdf": b"%PDF-1.5"}),
    ],
)
def test_a_source_with_only_a_pdf_is_named_as_such(tmp_path, make):
    make(tmp_path / "p.gz")
    assert cause_of(tmp_path / "p.gz", tmp_path) == "pdf_only"


@pytest.mark.parametrize(
    "make", [Path.mkdir, Path.touch, lambda path: write_zip(path, {}), lambda path: write_tar(path, {})]
)
def test_an_empty_source_is_named_as_such(tmp_path, make):
    make(tmp_path / "p.zip")
    assert cause_of(tmp_path / "p.zip", tmp_path) == "empty_source"


@pytest.mark.parametrize("pack", [write_tar, write_zip])
def test_members_that_would_escape_are_left_out_and_reported(tmp_path, pack):
    escapes = {
        "../up.tex": b"x",
        "a/../../up.tex": b"x",
        str(tmp_path / "absolute.tex"): b"x",
        "..\\up.tex": b"x",
    }
    problems = unpack(pack(tmp_path / "p.zip", FILES | escapes), tmp_path / "out")
    assert [problem.cause for problem in problems] == ["unsafe_path"] * 4
    assert contents(tmp_path / "out") == FILES
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "p.zip"]


@pytest.mark.parametrize("as_folder", [False, True])
def test_links_are_copied_only_if_they_stay_inside_the_paper(tmp_path, as_folder):
    (tmp_path / "secret").write_text("secret")
    links = {
        "alias.tex": "main.tex",
        "img": "fig",
        "up": "../secret",
        "abs": str(tmp_path / "secret"),
        "loop": "loop",
    }
    if as_folder:
        source = write_folder(tmp_path / "p", FILES)
        for name, target in links.items():
            (source / name).symlink_to(target)
    else:
        source = write_tar(tmp_path / "p.tar.gz", FILES, links=links)
    problems = unpack(source, tmp_path / "out")
    assert contents(tmp_path / "out") == FILES | {"alias.tex": TEX, "img/a b.png": FILES["fig/a b.png"]}
    assert [problem.cause for problem in problems] == ["unsafe_path"] * 3
    assert not any(path.is_symlink() for path in (tmp_path / "out").rglob("*"))


@pytest.mark.parametrize("pack", [write_tar, write_zip, write_folder])
@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 5000), ("MAX_ENTRIES", 1)])
def test_a_source_past_a_limit_is_refused(tmp_path, monkeypatch, pack, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert cause_of(pack(tmp_path / "p", {"main.tex": TEX, "zeros": bytes(10_000)}), tmp_path) == "over_limit"


def test_names_too_deep_or_too_long_are_left_out(tmp_path):
    source = write_tar(tmp_path / "p.tgz", FILES | {"d/" * 40 + "f": b"", "n" * 300: b""})
    assert [problem.cause for problem in unpack(source, tmp_path / "out")] == ["over_limit"] * 2


def test_a_folder_hash_follows_content_and_ignores_a_lake_inside(tmp_path):
    folder = write_folder(tmp_path / "p", FILES)
    before = digest(folder)
    Lake(str(folder / "lake"), create=True)
    assert digest(folder) == before == digest(write_folder(tmp_path / "copy", FILES))
    (folder / "main.tex").write_bytes(TEX + b"%")
    assert digest(folder) != before


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("arXiv-2401.01234v2.tar.gz", PaperName("2401.01234", True, 2)),
        ("2401.01234", PaperName("2401.01234", True)),
        ("cs0112017v1.gz", PaperName("cs/0112017", True, 1)),
        ("hep-th9901001.gz", PaperName("hep-th/9901001", True)),
        ("My.Paper.v2.TAR.GZ", PaperName("My.Paper.v2")),
        ("draft.tex", PaperName("draft")),
        ("draft.tex.gz", PaperName("draft")),
    ],
)
def test_a_paper_is_named_after_its_file(file, expected):
    assert name_of(Path(file)) == expected


@pytest.mark.parametrize(
    ("files", "papers"),
    [
        (["main.tex", "main.synctex.gz", "supplement.zip", "fig/a.pdf"], ["."]),
        (["paper/main.tex", "figures/a.pdf", "LICENSE"], ["."]),
        (["a/main.tex", "b/src/main.tex"], ["a", "b"]),
        (
            ["a.tar.gz", "b.ZIP", "c.pdf", "d/main.tex", "e.tex", "notes.tsv"],
            ["a.tar.gz", "b.ZIP", "c.pdf", "d", "e.tex"],
        ),
    ],
)
def test_a_folder_is_one_paper_or_many(tmp_path, files, papers):
    assert discover(write_folder(tmp_path, dict.fromkeys(files, TEX))) == [tmp_path / name for name in papers]
