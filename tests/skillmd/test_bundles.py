import io
import stat
import zipfile

import pytest

from sayso.errors import Invalid, TooLarge
from sayso.skillmd import MAX_UNPACKED_BYTES, SkillFile, find_skills, parse_zip, read_path, to_zip

TEXT = b"---\nname: a\n---\nText."


def pack(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return packed.getvalue()


def plant(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    return root


def link(path):
    entry = zipfile.ZipInfo(path)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    "files",
    [
        {"SKILL.md": TEXT, "art/é.png": b"\x89\0"},
        {"./skill.MD": TEXT, "./art/": b"", "./art/é.png": b"\x89\0"},
        {"a\\SKILL.md": TEXT, "a\\art\\é.png": b"\x89\0"},
        {"a/SKILL.md": TEXT, "a/art/é.png": b"\x89\0", "a/.DS_Store": b"", "__MACOSX/a/._SKILL.md": b""},
    ],
)
def test_a_zip_reads_the_same_whatever_made_it(files):
    skill = parse_zip(pack(files))
    assert (skill.name, skill.files, skill.warnings) == ("a", {"art/é.png": b"\x89\0"}, [])


def test_a_file_beside_the_skills_folder_is_a_warning():
    skill = parse_zip(pack({"README.md": b"", "a/SKILL.md": TEXT}), "a.zip")
    assert (skill.files, skill.warnings) == ({}, ["a.zip: README.md is outside the skill's folder, so it is left out."])


def test_a_zip_is_the_same_bytes_whatever_the_order_of_files_or_the_time():
    files = {"b.bin": bytes(range(256)), "example/SKILL.md": TEXT}
    skill = SkillFile(name="a", instructions="Text.", files=files)
    packed = to_zip(skill)
    assert packed == to_zip(SkillFile(name="a", instructions="Text.", files=dict(reversed(files.items()))))
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(packed)).infolist()} == {1980}
    assert parse_zip(packed) == skill


@pytest.mark.parametrize("path", ["../x", "a/../../x", "..\\x", "/x", "C:\\x", ".git/../../x"])
def test_a_path_that_leaves_the_folder_is_neither_read_nor_written(path):
    with pytest.raises(Invalid, match="leads outside"):
        parse_zip(pack({"SKILL.md": TEXT, path: b""}))
    with pytest.raises(Invalid, match="leads outside"):
        to_zip(SkillFile(name="a", instructions="Text.", files={path: b""}))


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"PK, but no zip", "not a zip"),
        (pack({"SKILL.md": TEXT}, zipfile.ZIP_STORED).replace(b"Text.", b"Test."), "damaged"),
        (pack({"SKILL.md": TEXT, link("x"): b"y"}), "x is a link"),
        (pack({"SKILL.md": TEXT, "x": b"", "./x": b""}), "x appears twice"),
        (pack({"SKILL.md": TEXT, "x": b"", "x/y": b""}), "both a file and a folder"),
        (pack({"SKILL.md": TEXT}, zipfile.ZIP_BZIP2), "unusual method"),
        (pack({"README.md": TEXT}), "no SKILL.md"),
        (pack({"a/SKILL.md": TEXT, "b/SKILL.md": TEXT}), "several skills"),
        (pack({"a/SKILL.md": b"Text."}), "a/SKILL.md, line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_the_cause(raw, cause):
    with pytest.raises(Invalid, match=f"a.zip: .*{cause}"):
        parse_zip(raw, "a.zip")


@pytest.mark.parametrize("read", [lambda files, _: parse_zip(pack(files)), lambda f, root: read_path(plant(root, f))])
def test_the_limits_on_files_and_size_are_exact(read, tmp_path):
    many = {"SKILL.md": TEXT} | {f"f{n}": b"" for n in range(499)}
    large = {"SKILL.md": TEXT, "f": bytes(MAX_UNPACKED_BYTES - len(TEXT))}
    for files, limit in [(many, "500 files"), (large, "20 MB")]:
        assert len(read(files, tmp_path / limit).files) == len(files) - 1
        with pytest.raises(TooLarge, match=limit):
            read(files | {"more": b"x"}, tmp_path / limit)


def test_every_skill_of_a_tree_is_found_with_its_own_files(tmp_path):
    files = {"a/SKILL.md": TEXT, "a/notes/n.md": b"n", "a/inner/skill.md": TEXT, "a/inner/i.md": b"i"}
    plant(tmp_path, files | {".claude/b/Skill.MD": TEXT, ".git/SKILL.md": TEXT, "a/node_modules/c/SKILL.md": TEXT})
    found = {path.relative_to(tmp_path).as_posix(): read_path(path).files for path in find_skills(tmp_path)}
    assert found == {".claude/b": {}, "a": {"notes/n.md": b"n"}, "a/inner": {"i.md": b"i"}}


def test_links_are_never_followed(tmp_path):
    plant(tmp_path, {"private/SKILL.md": TEXT, "tree/a/SKILL.md": TEXT, "tree/b/x": b""})
    (tmp_path / "tree/a/folder").symlink_to(tmp_path / "private")
    (tmp_path / "tree/a/file").symlink_to(tmp_path / "private/SKILL.md")
    (tmp_path / "tree/b/SKILL.md").symlink_to(tmp_path / "private/SKILL.md")
    a, b = find_skills(tmp_path / "tree")
    assert (read_path(a).files, len(read_path(a).warnings)) == ({}, 2)
    with pytest.raises(Invalid, match="a link"):
        read_path(b)


def test_a_path_may_be_a_file_or_a_zip_but_must_exist(tmp_path):
    plant(tmp_path, {"one.md": TEXT, "two.ZIP": pack({"SKILL.md": TEXT})})
    assert (
        read_path(tmp_path / "one.md") == read_path(tmp_path / "two.ZIP") == SkillFile(name="a", instructions="Text.")
    )
    with pytest.raises(Invalid, match="three: cannot be read"):
        read_path(*find_skills(tmp_path / "three"))
