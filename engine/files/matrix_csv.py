"""A chain as CSV that reads back the same: a labelled matrix or, for a large chain, a list of arrows."""

from collections.abc import Iterator
from pathlib import Path

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.csv_text import header_line, text_cell
from lilyhop.engine.limits import MAX_DRAWN_STATES
from lilyhop.engine.run.job import Progress


def write_matrix(model: ChainModel, path: Path, progress: Progress) -> None:
    chain = resolve(model)
    square = chain.size <= MAX_DRAWN_STATES
    names = [text_cell(name) for name in chain.names]
    header = ["from \\ to", *chain.names] if square else ["from", "to", "probability"]
    with replacing(path) as file:
        file.write(header_line(header, marked=not all(map(str.isascii, names))))
        for state, row in enumerate(_rows(chain)):
            if square:
                lines = [",".join([names[state], *(row.get(to, "0") for to in range(chain.size))])]
            else:
                lines = [f"{names[state]},{names[to]},{share}" for to, share in row.items()]
            file.write("".join(f"{line}\n" for line in lines).encode())
            progress(state / chain.size)


def _rows(chain: Chain) -> Iterator[dict[int, str]]:
    """Decimals, because a spreadsheet takes 1/3 for a date."""
    matrix = chain.matrix
    for begin, end in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        shares = (repr(share).removesuffix(".0") for share in matrix.data[begin:end].tolist())
        yield dict(zip(matrix.indices[begin:end].tolist(), shares, strict=True))
