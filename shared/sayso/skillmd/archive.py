"""A skill as a zip. Its listing is checked whole before any file is unpacked, and nothing touches the disk."""

import io
import posixpath
import stat
import zipfile
import zlib
from dataclasses import replace

from sayso.errors import Invalid, TooLarge
from sayso.serialization.yamltext import MB
from sayso.skillmd.parse import parse_markdown
from sayso.skillmd.skill import (
    CLUTTER,
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    SKILL_MD,
    Dialect,
    SkillFile,
    check_folder_size,
    check_markdown_size,
    clutter_note,
    is_skill_md,
    safe_path,
)
from sayso.skillmd.standard import slug
from sayso.skillmd.write import to_files

MAX_ZIP_BYTES = MAX_UNPACKED_BYTES + MB  # The extra megabyte is for the zip's listing, in case nothing compresses.

_LISTING_MARK = b"PK\x01\x02"
_MAX_LISTED = 100 * MAX_FILES  # Folders, clutter and bundled zips are listed too.
_ENCRYPTED = 0x1
_UTF_8_NAME = 0x800
_UNIX = 3
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


def parse_zip(raw: bytes, source: str = "The zip") -> SkillFile:
    """Read a zip of one skill, with SKILL.md at its top or inside a folder."""
    if len(raw) > MAX_ZIP_BYTES:
        raise TooLarge(f"{source}: a skill may hold at most {MAX_UNPACKED_BYTES // MB} MB, unpacked.")
    try:
        with _open(raw, source) as archive:
            return _read(archive, source)
    except UnicodeDecodeError as error:
        # A zip does not say which code page it uses, and a wrong guess would break the instructions' links to a file.
        names = ", ".join(_unreadable_names(raw) or [error.object.decode(errors="backslashreplace")])[:2000]
        remedy = "Rename each in plain ASCII, or import the unpacked folder."
        raise Invalid(f"{source}: these files' names are not UTF-8: {names}. {remedy}") from None
    except _DAMAGE as error:
        raise Invalid(f"{source}: not a zip, or a damaged one ({error}).") from None


def unpacked_bytes(raw: bytes) -> int:
    """How much `parse_zip` may unpack of this zip. It is 0 for one that is refused on its listing alone."""
    try:
        with _open(raw, "") as archive:
            return sum(entry.file_size for entry in _listing(archive, "")[0].values())
    except (Invalid, TooLarge, *_DAMAGE):
        return 0


def to_zip(skill: SkillFile, dialect: Dialect = "native") -> bytes:
    """A zip of one folder, named by the skill's slug. It holds no clock time, so a skill always packs the same."""
    packed, folder = io.BytesIO(), slug(skill.name)
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in to_files(skill, dialect).items():
            entry = zipfile.ZipInfo(f"{folder}/{path}")
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _open(raw: bytes, source: str) -> zipfile.ZipFile:
    # Merely opening a zip builds an object for each entry.
    if raw.count(_LISTING_MARK) > _MAX_LISTED:
        raise TooLarge(f"{source}: a skill may hold at most {MAX_FILES} files.")
    # macOS and Linux write UTF-8 names without saying so.
    return zipfile.ZipFile(io.BytesIO(raw), metadata_encoding="utf-8")


def _unreadable_names(raw: bytes) -> list[str]:
    """With each byte that is not UTF-8 as an escape. Empty if the zip has other faults too."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw), metadata_encoding="latin-1") as archive:
            entries = [entry for entry in archive.infolist() if not entry.flag_bits & _UTF_8_NAME]
    except _DAMAGE:
        return []
    names = (entry.orig_filename.encode("latin-1") for entry in entries)
    return [name.decode(errors="backslashreplace") for name in names if name.decode(errors="ignore").encode() != name]


def _read(archive: zipfile.ZipFile, source: str) -> SkillFile:
    entries, clutter = _listing(archive, source)
    main = _find_skill_md(list(entries), source)
    check_markdown_size(entries[main].file_size, f"{source}: {main}")
    markdown, top = _unpack(archive, entries.pop(main)), main[: -len(SKILL_MD)]
    files = {path[len(top) :]: _unpack(archive, entries[path]) for path in sorted(entries) if path.startswith(top)}
    skill = parse_markdown(markdown, f"{source}: {main}", files)
    nested = [
        f"{source}: {top}{path} is kept as a bundled file, not as a skill. To import it, unpack the zip."
        for path in files
        if is_skill_md(posixpath.basename(path))
    ]
    outside = [
        f"{source}: {path} is outside the skill's folder, so it is left out."
        for path in entries
        if not path.startswith(top)
    ]
    return replace(skill, warnings=skill.warnings + outside, notes=skill.notes + nested + clutter_note(clutter, source))


def _listing(archive: zipfile.ZipFile, source: str) -> tuple[dict[str, zipfile.ZipInfo], set[str]]:
    """The files by their paths, and the paths of the clutter."""
    entries: dict[str, zipfile.ZipInfo] = {}
    clutter, size = set(), 0
    for entry in archive.infolist():
        path = safe_path(entry.orig_filename, source)
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise Invalid(f"{source}: {path} is a link. Put the file itself in the zip.")
        if not path or entry.orig_filename.endswith(("/", "\\")):
            continue
        parts = path.split("/")
        if depth := next((depth for depth, part in enumerate(parts, 1) if part in CLUTTER), 0):
            clutter.add("/".join(parts[:depth]))
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise Invalid(f"{source}: {path} is encrypted. Make the zip without a password.")
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Invalid(f"{source}: {path} is packed by an unusual method. Make the zip with deflate.")
        if path in entries:
            raise Invalid(f"{source}: {path} appears twice.")
        entries[path] = entry
        size += entry.file_size
        check_folder_size(len(entries), size, source)
    for path in entries:
        if any(other.startswith(f"{path}/") for other in entries):
            raise Invalid(f"{source}: {path} is both a file and a folder.")
    return entries, clutter


def _find_skill_md(paths: list[str], source: str) -> str:
    """Returns the topmost SKILL.md. Any other below its folder is a bundled file."""
    found = sorted((path.count("/"), path) for path in paths if is_skill_md(posixpath.basename(path)))
    if not found:
        raise Invalid(f"{source}: there is no {SKILL_MD} in it.")
    main = found[0][1]
    for _, other in found:
        if not other.startswith(main[: -len(SKILL_MD)]):
            raise Invalid(f"{source}: it holds several skills ({main}, {other}). Unpack it and import the folder.")
    return main


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # The listing may understate a size. A bounded read then fails the checksum instead of filling memory.
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)
