import pytest

from sayso.errors import Invalid, TooLarge
from sayso.skillmd import MAX_MARKDOWN_BYTES, SkillFile, parse_markdown

REPORTS = """---
name: Café reports
description: >-
  Builds the
  weekly report.
category: Reporting
actions:
  - Run Query
  - Make PDF
codeOnlyActions: [Make PDF]
subAgents: Formatter, Checker
license: MIT
---

# Steps

---
Query first.
"""


def parse(keys):
    return parse_markdown(f"---\nname: a\n{keys}\n---\nText.\n".encode())


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize(
    "saved",
    [
        REPORTS,
        "\ufeff" + REPORTS,
        REPORTS.replace("\n", "\r\n"),
        REPORTS.replace("\n", "\r"),
        "\n\n" + REPORTS,
        REPORTS.rstrip(),
        REPORTS.replace("---\n", "--- \n", 2),
    ],
    ids=["plain", "bom", "crlf", "cr", "blank lines first", "no final newline", "spaces after the dashes"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    skill = parse_markdown(saved.encode())
    assert skill == SkillFile(
        name="Café reports",
        description="Builds the weekly report.",
        instructions="# Steps\n\n---\nQuery first.",
        category="Reporting",
        actions=["Run Query", "Make PDF"],
        code_only_actions=["Make PDF"],
        sub_agents=["Formatter", "Checker"],
        extra={"license": "MIT"},
    )
    assert skill.warnings == []


@pytest.mark.parametrize(
    "written",
    [
        *["007", "1.10", "12", "true", "no", "2026-03-17", "1:30"],
        *["Use when: it is due. Never: otherwise.", "`ls` lists", "@ana", "*Bold* start", '"Quoted" start'],
        *["[draft]", "[draft] Reports", "{{ topic }}", "- a dash", "!!python/object/apply:os.getcwd []"],
    ],
)
def test_a_description_is_text_as_written_and_spares_the_other_keys(written):
    skill = parse(f"description: {written}\nactions:\n  - one\n  - two")
    assert (skill.description, skill.actions) == (written, ["one", "two"])


@pytest.mark.parametrize("written", ["Use when: a\n  report is due", "Use when: a\nreport is due"])
def test_a_wrapped_description_is_joined(written):
    assert parse(f"description: {written}").description == "Use when: a report is due"


@pytest.mark.parametrize(
    ("keys", "extra"),
    [
        ("v: 1.10\nid: 007\non: no", {"v": "1.10", "id": "007", "on": "no"}),
        ("z: true\ny: 'true'\nx: 30", {"z": True, "y": "true", "x": 30}),
        ("Name: b\nallowed-tools: Read, Bash", {"Name": "b", "allowed-tools": "Read, Bash"}),
        ("m:\n  note: see: this\n  tags: [x]", {"m": {"note": "see: this", "tags": ["x"]}}),
        ("m:\n\t- x\n\t- @y", {"m": ["x", "@y"]}),
        ("m: &m [x]\nhint: [a] [b]\nn: *m", {"m": ["x"], "hint": "[a] [b]", "n": ["x"]}),
        ("license:MIT", {"license": "MIT"}),
    ],
)
def test_unknown_keys_are_kept_in_order(keys, extra):
    assert list(parse(keys).extra.items()) == list(extra.items())


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("", None),
        ("codeOnlyActions:", []),
        ("codeOnlyActions: []", []),
        ("codeOnlyActions: pdf, 007,pdf,", ["pdf", "007"]),
        ("codeOnlyActions: [12, 'a, b']", ["12", "a, b"]),
        ("description: a: b\ncodeOnlyActions:\n- pdf", ["pdf"]),
    ],
)
def test_code_only_actions_tell_absent_from_empty(keys, names):
    assert parse(keys).code_only_actions == names


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ("description: a: b", "line 3: the value of 'description' is not YAML"),
        ("description: Fixes bug #12", "line 3: ' #' starts a comment"),
        ("name: b", "line 3: the key 'name' appears twice"),
        ("code_only_actions: [pdf]", "Did you mean 'codeOnlyActions'?"),
        ("codeOnlyActions: [pdf]", "'pdf' is not among 'actions'"),
        ("actions: [{run: ls}]", "not names are left out"),
    ],
)
def test_what_may_not_be_meant_is_a_warning(keys, warning):
    [only] = parse(keys).warnings
    assert warning in only


def test_a_flood_of_warnings_is_counted():
    assert parse("x: 1\n" * 61).warnings[50:] == ["SKILL.md: 10 more warnings."]


BOMB = "l0: &l0 [ha]\n" + "\n".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 10))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('x: "a\\0b"', "line 3: an escape makes a NUL"),
        ('x: "\\ud800"', "line 3: .* surrogate"),
        ("x: a\0b", "line 3: a NUL"),
        ("x: &x [*x]", "line 3: .* never ends"),
        (BOMB, "line 8: aliases expand past 1 MB"),
        ("broken: a: b\n" + BOMB, "line 9: aliases expand past 1 MB"),
        (f"x: {nested(64)}", "line 3: .* more than 64 deep"),
        (f"broken: a: b\nx: {nested(5_000)}", "line 4: .* more than 64 deep"),
        (f"x: {nested(100_000)}", "line 3: .* more than 64 deep"),
        ("x: @\n" * 20_000, "line 3: a header this long must be valid YAML"),
        (f"x: &x {nested(40)}\ny: {nested(40).replace('[]', '[*x]')}", "line 4: .* more than 64 deep"),
        ("codeOnlyActions: [pdf", "line 3: .* not closed"),
        ("codeOnlyActions:\n  - pdf: true", "line 3: .* list of names"),
        ("codeOnlyActions [pdf]", "line 3: expected 'key: value'"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_header_is_refused_with_its_line(keys, message):
    with pytest.raises(Invalid, match=f"SKILL.md, {message}"):
        parse(keys)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"", "line 1: there is no header"),
        (b"# Title\n---\nname: a\n---\nText.", "line 1: there is no header"),
        (b"---\nname: a\n\nText.", "line 1: the header never ends"),
        (b"---\ndescription: a\n---\nText.", "line 2: the skill has no name"),
        (b"---\n---\nText.", "line 2: the skill has no name"),
        (b"---\nname: [a]\n---\nText.", "line 2: 'name' must be text"),
        (b"---\nname: a\n---\n \n", "line 3: there are no instructions"),
        (b"---\nname: a\n---\nCaf\xe9", "line 4: byte 0xe9 is not UTF-8"),
    ],
)
def test_what_is_no_skill_is_refused_with_file_line_and_cause(raw, message):
    with pytest.raises(Invalid, match=f"x/skill.md, {message}"):
        parse_markdown(raw, "x/skill.md")


def test_the_limits_let_through_what_just_meets_them():
    assert str(parse(f"x: {nested(63)}").extra["x"]) == nested(63)
    full = b"---\nname: a\n---\n".ljust(MAX_MARKDOWN_BYTES, b"x")
    assert parse_markdown(full).name == "a"
    with pytest.raises(TooLarge, match="1 MB"):
        parse_markdown(full + b"x")
