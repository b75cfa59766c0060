"""Which format a source is in. Its content decides, since files get renamed and text gets pasted."""

import io
import re
import zipfile
from pathlib import Path

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.arrays import read_matrix_market, read_npy, read_npz
from lilyhop.engine.files.reading.formats.literal import read_literal
from lilyhop.engine.files.reading.formats.markup import read_xml
from lilyhop.engine.files.reading.formats.nested import load_dictionary, load_json, read_nested
from lilyhop.engine.files.reading.formats.prism import read_tra
from lilyhop.engine.files.reading.formats.text import decode, split_text, tidied
from lilyhop.engine.files.reading.formats.workbook import read_workbook
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.preview import PREVIEW_SIZE
from lilyhop.engine.files.reading.table import Table
from lilyhop.engine.limits import MAX_FILE_BYTES

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf")
_DOT = re.compile(r'(?:\s|//.*\n|#.*\n|/\*(?s:.*?)\*/)*+(strict\s+)?(di)?graph\b\s*(".*"|\w+)?\s*\{', re.I)
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|graphml|MarkovChain|html|table)", re.I)
_R = re.compile(
    r"(?:#.*\n|library\(.*\n|\s)*+(?:[\w.]+\s*(?:<-|=)\s*)?(?:t\()?"
    r"(?:c\([^()]*,|(?:matrix|[rc]bind|structure|new)\(\s*+(?![\[(]|'[0-9]))"
)
_NETWORKX_DATA = re.compile(r" \{(?:'\w+': ([^,{}]+))?\}$", re.M)
_RULED_LINE = re.compile(r"^[ |:+]*-[ |:+-]*[|+][ |:+-]*$", re.M)


def file_bytes(path: Path) -> bytes:
    """A pipe tells no size, so the limit is kept while reading too."""
    try:
        with path.open("rb") as file, io.BytesIO() as data:
            size = path.stat().st_size
            while max(size, data.tell()) <= MAX_FILE_BYTES:
                if not data.write(file.read(2**20)):
                    return data.getvalue()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror or error}.") from None
    raise InputError("The file is larger than 1 GB, which is the limit.")


def unpacked(data: bytes, job: Job) -> str | Table | Entries:
    """A text file's text, or what a binary file holds."""
    if data.startswith(b"\x93NUMPY"):
        return read_npy(data, job)
    names = _zipped_names(data) if data.startswith(_ZIP) else []
    if names and all(name.endswith(".npy") for name in names):
        return read_npz(data, job)
    if data.startswith(_OLD_EXCEL) or any(name.lower().endswith(".xml") for name in names):
        return read_workbook(data, job)
    if names or _COMPRESSED.match(data):
        raise InputError("The file is compressed. Unpack it, and open what is inside.")
    return decode(data, job)


def read_table(source: Path | str, job: Job, wanted: str) -> Table:
    """The cells of a file or of pasted text. `wanted` says what they should be, if it holds none."""
    if isinstance(source, Path):
        table = parse(unpacked(file_bytes(source), job), source.suffix, job)
    else:
        table = parse(source, "", job)
    if isinstance(table, Entries):
        raise InputError(f"It holds a matrix or a graph, and {wanted}.")
    return table


def parse(content: str | Table | Entries, suffix: str, job: Job) -> Table | Entries:
    """A table comes back cut to the range that was asked for, and is never empty."""
    parsed = _parse_text(tidied(content), suffix.lower(), job) if isinstance(content, str) else content
    if isinstance(parsed, Entries):
        return parsed
    if not parsed.filled.any():
        raise InputError("It is empty.")
    corner = parsed.cells[:PREVIEW_SIZE, :PREVIEW_SIZE].tolist()
    job.show(
        cells=tuple(tuple(text[:200] for text in row) for row in corner),
        first_cell=(int(parsed.rows[0]), int(parsed.columns[0])),
    )
    return parsed.within(job.options.cell_range) if job.options.cell_range else parsed


def _zipped_names(data: bytes) -> list[str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("The file is damaged or incomplete.") from None
    if sum(member.file_size for member in members) > MAX_FILE_BYTES:
        raise InputError("The file unpacks to more than 1 GB, which is the limit.")
    return [member.filename for member in members]


def _parse_text(text: str, suffix: str, job: Job) -> Table | Entries:
    head = text[:5000].lstrip()
    if head.lower().startswith("%%matrixmarket"):
        return read_matrix_market(text, job)
    if _XML.match(head):
        return read_xml(text, job)
    if _DOT.match(head) or (suffix in (".dot", ".gv") and head):
        from lilyhop.engine.files.reading.formats.dot import read_dot  # a parser is slow to load

        return read_dot(text, job)
    if suffix == ".tra" or head.startswith("# Transitions ("):
        return read_tra(text, job)
    if _R.match(head):
        from lilyhop.engine.files.reading.formats.r import read_r

        return read_r(text, job)
    fault = None
    if head.startswith(("[", "{")) or (suffix == ".json" and head.startswith(("//", "/*"))):
        try:
            return read_nested(load_json(text), job)
        except ValueError as error:
            fault = error
    if dictionary := load_dictionary(text):
        return read_nested(dictionary, job)
    if fault and (suffix == ".json" or re.match(r'\[?\s*\{\s*"', head)):
        raise InputError(f"The JSON is damaged: {fault}.")
    if literal := read_literal(text, job):
        return literal
    if _NETWORKX_DATA.search(head):
        text = _NETWORKX_DATA.sub(lambda data: f" {data[1] or ''}", text)
    if _RULED_LINE.search(head):  # Markdown
        text = re.sub(r"\*\*([^|*\n]+)\*\*", r"\1", _RULED_LINE.sub("", text))
    return split_text(text, job)
