"""A table read as a list: one record a row, under an optional header."""

import re
from dataclasses import dataclass

from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import find_by_name_or_number, keyword
from lilyhop.engine.files.reading.margins import SAMPLE
from lilyhop.engine.files.reading.preview import PREVIEW_SIZE
from lilyhop.engine.files.reading.table import Table, Texts

# What columns are usually called, as `keyword` spells them.
TIME = re.compile(
    r"(.* )?(date|time|timestamp|datetime|datum|fecha|zeit)( .*)?|(created|updated|occurred|recorded) (at|on)"
    r"|(t|ts|step|period|day|week|month|quarter|year|wave|iteration|order|position|seq)( (no|number|index))?"
    r"|(fiscal|calendar|financial) year|fy|season|jahr|monat|woche|année|mois|jour|año|anno|ano"
)
GROUP = re.compile(
    r"(.* )?id|(user|customer|client|session|visitor|subject|patient|person|account|loan|issuer"
    r"|obligor|firm|company|machine|player|chain|walker|sequence|run|trial|case|group|site|station|city)"
    r" ?(id|no)?"
)
STATE = re.compile(r"(.* )?(states?|status|rating|grade|stage|page|event|weather|regime|class|category)")


@dataclass(frozen=True, eq=False)
class Listing:
    names: list[str]  # a column with no name has its number
    body: Table
    headed: bool

    def find(self, name: str) -> int:
        return find_by_name_or_number(name, self.names, "column")

    def called(self, pattern: re.Pattern[str]) -> list[int]:
        return [index for index, name in enumerate(self.names) if pattern.fullmatch(keyword(name))]

    def sample(self, column: int) -> Texts:
        return self.body.cells[:SAMPLE, column]


def header_note(table: Table) -> str:
    return f"The first row, {quoted(table.line(0))}, was read as a header. If it is data, use --no-header."


def listing_of(table: Table, headed: bool, job: Job) -> Listing:
    """`headed` is the reader's own judgement, which the user may overrule."""
    if job.options.header is not None:
        headed = job.options.header
    names = [(headed and text) or str(number) for number, text in enumerate(table.cells[0], 1)]
    job.show(cell_range=table.cell_range, column_names=tuple(names[:PREVIEW_SIZE]))
    return Listing(names, table.part(slice(int(headed), None)), headed)
