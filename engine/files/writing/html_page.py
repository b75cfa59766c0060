"""One HTML page that needs nothing else: no script, no font and no other file."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from lilyhop.engine.tables import Cell, Table

_MOST_ROWS, _MOST_COLUMNS = 200, 40
_STYLE = """
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: #1b2430; background: #fff;
  max-width: 62rem; margin: 2.5rem auto; padding: 0 1.2rem; overflow-wrap: anywhere }
h2 { margin-top: 2.4rem; padding-bottom: .3rem; border-bottom: 1px solid #dce1e8 }
h3 { margin: 1.8rem 0 .3rem; font-size: 1.05rem; break-after: avoid }
.parts { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: flex-start }
.parts > p, pre { flex-basis: 100%; margin: .3rem 0 0 }
figure { margin: 0; max-width: 100%; overflow-x: auto; break-inside: avoid }
figure.picture { flex: 0 1 calc(50% - 1rem); min-width: 20rem }
figcaption, thead th, footer { color: #5f6b7c; font-weight: 400 }
img { width: 100%; max-height: 34rem; object-fit: contain }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #edf0f4; text-align: right; white-space: nowrap }
tr > :first-child, .words { text-align: left; white-space: normal }
pre { background: #f3f5f8; padding: .8rem; border-radius: 6px; white-space: pre-wrap }
footer { margin-top: 3rem }
"""


@dataclass(frozen=True)
class Picture:
    caption: str
    svg: bytes


@dataclass(frozen=True)
class Listing:
    text: str


Part = str | Table | Picture | Listing


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
    level: int = 2


def html_page(title: str, note: str, sections: Iterable[Section], footer: str) -> str:
    body = "".join(
        f'<h{each.level}>{escape(each.title)}</h{each.level}>\n<div class="parts">\n'
        f"{''.join(map(_part, each.parts))}</div>\n"
        for each in sections
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n"
        f"<h1>{escape(title)}</h1>\n{_part(note)}{body}<footer>{escape(footer)}</footer>\n</body>\n</html>\n"
    )


def _part(part: Part) -> str:
    if isinstance(part, Picture):
        source, caption = (
            f"data:image/svg+xml;base64,{base64.b64encode(part.svg).decode()}",
            escape(part.caption),
        )
        return (
            f'<figure class="picture"><figcaption>{caption}</figcaption>'
            f'<img alt="{caption}" src="{source}"></figure>\n'
        )
    if isinstance(part, Listing):
        return f"<pre>{escape(part.text)}</pre>\n"
    if isinstance(part, Table):
        return _table(part)
    return f"<p>{escape(part)}</p>\n" if part else ""


def _table(table: Table) -> str:
    rows, columns = min(table.rows, _MOST_ROWS), table.columns[:_MOST_COLUMNS]

    def line(tag: str, name: str, cells: Iterable[Cell]) -> str:
        entries = (
            f"<{tag}{' class=words' * column.words}>{escape(cell.text)}</{tag}>"
            for column, cell in zip(columns, cells, strict=True)
        )
        return f"<tr><th>{escape(name)}</th>{''.join(entries)}</tr>\n"

    head = line("th", table.corner, (Cell(column.title) for column in columns))
    body = (line("td", table.name(row).text, (each.cell(row) for each in columns)) for row in range(rows))
    cuts = [
        f"{shown:,} of {whole:,} {what}"
        for shown, whole, what in ((rows, table.rows, "rows"), (len(columns), len(table.columns), "columns"))
        if shown < whole
    ]
    caption = f"<figcaption>The first {' and '.join(cuts)}.</figcaption>" if cuts else ""
    return f"<figure>{caption}<table>\n<thead>{head}</thead>\n{''.join(body)}</table></figure>\n"
