"""Eigenvalues, the spectral gap and the entropy rate.

P is block triangular by classes, so its eigenvalues are those of the classes' own blocks. A block in
detailed balance has the eigenvalues of the symmetric matrix √(P(i, j) P(j, i)), which rounding hardly
moves. Those of modulus 1 are known exactly: the d-th roots of 1, for each closed class of period d.
"""

from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain, Matrix
from lilyhop.engine.chain.exact.graph import sources_of
from lilyhop.engine.chain.exact.leading import Complexes, leading_eigenvalues
from lilyhop.engine.chain.exact.reversible import reversibility
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.errors import NoAnswer

MOST_DENSE_STATES = 2000
_MOST_BLOCKS = 20_000
_LEADING = 6
_ROUNDING = 1e-13
# Rounding leaves a smaller gap with fewer than three right digits.
_SMALLEST_GAP = 1e-12


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Complexes  # by falling modulus
    complete: bool  # if not, a very large class gave only its leading ones
    gap: float | None  # 1 - the second largest modulus; None if positive but too small to measure

    @property
    def sentence(self) -> str:
        if self.gap is None:
            return f"The spectral gap is positive but under {_SMALLEST_GAP:g}, too small to measure."
        if self.gap == 0:
            return "The spectral gap is 0: more than one eigenvalue lies on the unit circle."
        return f"The spectral gap is {self.gap:.4g}, so the relaxation time is {1 / self.gap:.4g} steps."

    def text(self, index: int) -> str:
        value = complex(self.eigenvalues[index])
        if not value.imag:
            return f"{value.real:.4g}"
        return f"{value.real:.4g} {'+' if value.imag > 0 else '-'} {abs(value.imag):.4g}i"


def spectrum(chain: Chain, structure: Structure) -> Spectrum:
    sizes = structure.sizes
    blocks = np.flatnonzero(sizes > 1)
    work = (np.minimum(sizes, MOST_DENSE_STATES) ** 3.0).sum()
    if len(blocks) > _MOST_BLOCKS or work > 3 * MOST_DENSE_STATES**3:
        raise NoAnswer(f"The eigenvalues of {len(blocks):,} classes of this size are too costly to work out.")
    parts = [chain.matrix.diagonal()[structure.first_states[sizes == 1]].astype(np.complex128)]
    order, ends = np.argsort(structure.class_of, kind="stable"), np.cumsum(sizes)
    by_class = chain.matrix[order][:, order] if structure.count > 1 else chain.matrix
    for number in blocks.tolist():
        members = slice(ends[number] - sizes[number], ends[number])
        roots = int(structure.period[number]) if structure.closed[number] else 0
        parts.append(_block_eigenvalues(by_class[members, members], roots))
    values = np.concatenate(parts)
    moduli = np.abs(values)
    values /= np.maximum(moduli, 1.0)
    for part in (values.real, values.imag):
        part[np.abs(part) <= _ROUNDING * moduli] = 0.0
    values = values[np.lexsort((-values.imag, -values.real, -moduli.round(14)))]
    gap: float | None = 0.0
    if structure.converges:
        measured = 1 - float(abs(values[1])) if len(values) > 1 else 1.0
        gap = measured if measured >= _SMALLEST_GAP else None
    return Spectrum(values, len(values) == chain.size, gap)


def entropy_rate(chain: Chain, long_run: Floats) -> float:
    """Bits per step in the long run: each row's entropy, weighted by its state's share."""
    chances, sources = chain.matrix.data, sources_of(chain.matrix)
    logs, likely = np.log(chances), chances > 0.5
    # The logarithm of a probability near 1 is better known from the rest of its row.
    logs[likely] = np.log1p(-np.bincount(sources, chances * ~likely)[sources[likely]])
    return abs(float(long_run[sources] @ (chances * logs) / np.log(2)))


def _block_eigenvalues(block: Matrix, roots: int) -> Complexes:
    """`roots` is how many lie on the unit circle."""
    size = block.shape[0]
    circle = np.exp(2j * np.pi * np.arange(roots) / max(roots, 1))
    if roots == size:
        return circle
    block.sort_indices()
    bound = block.sum(axis=1).max()  # no eigenvalue is larger
    symmetric = reversibility(Chain(("",) * size, block), classify(block)).holds
    if symmetric:
        block = block.sqrt().multiply(block.sqrt().T).tocsr()
    values: Complexes
    if size > MOST_DENSE_STATES:
        values = bound * leading_eigenvalues(block / bound, roots + _LEADING, symmetric)
    else:
        values = (np.linalg.eigvalsh if symmetric else np.linalg.eigvals)(block.toarray()).astype(
            np.complex128
        )
        values[np.abs(values) < 1e-15 * np.abs(values).max()] = 0
    for root in circle:
        values[np.abs(values - root).argmin()] = root
    return values
