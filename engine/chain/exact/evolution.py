"""The start distribution carried forward in floats, to steps that only grow.

Few steps are taken one by one, and many by repeated squaring. Stepping ends early once the chain has
settled: each closed class then holds its stationary shares within each phase, and further steps only
pass the phases' totals round the cycle.
"""

from functools import cached_property

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.exact.powers import Squares, rescaled, step_work, steps_before_squaring
from lilyhop.engine.chain.exact.reversible import reversibility
from lilyhop.engine.chain.exact.stationary import stationary_shares
from lilyhop.engine.chain.exact.structure import Structure, classify

_STEPS_BETWEEN_CHECKS = 32
# Fewer steps than this cost less than finding the stationary distribution to compare with.
_FEW_STEPS = 256
_LIVE_SQUARED_STATES = 500
_WORK_PER_FRAME = 2_000_000


class _Stepper:
    def __init__(self, chain: Chain, negligible: float, overview: Overview | None = None) -> None:
        """A share within `negligible` of its limit counts as settled, whatever its relative error."""
        self._chain, self._negligible, self._overview = chain, negligible, overview
        self._backward = chain.matrix.T
        self.shares, self.step = chain.start_shares, 0
        self._settled = False

    def advance_to(self, step: int, last_affordable: int, horizon: int) -> bool:
        """Whether it got there. `horizon` is the furthest step that will be asked for."""
        while self.step < min(step, last_affordable) and not self._settled:
            self.shares = np.asarray(self._backward @ self.shares)
            self.step += 1
            if self.step % _STEPS_BETWEEN_CHECKS == 0:
                rescaled(self.shares)
                if horizon > min(self.step + _FEW_STEPS, last_affordable):
                    cycle = self._cycled(0)
                    self._settled = bool(
                        (np.abs(self.shares - cycle) <= 1e-10 * cycle + self._negligible).all()
                    )
        if self._settled:
            self.shares, self.step = self._cycled(step - self.step), step
        return self.step == step

    def _cycled(self, steps: int) -> Floats:
        structure, stationary = self._limit
        periods = np.maximum(structure.period, 1)
        period, first_slot = periods[structure.class_of], (np.cumsum(periods) - periods)[structure.class_of]
        totals = np.bincount(first_slot + structure.phase, self.shares)
        return np.asarray(stationary * period * totals[first_slot + (structure.phase - steps) % period])

    @cached_property
    def _limit(self) -> tuple[Structure, Floats]:
        if self._overview:
            return self._overview.structure, self._overview.stationary
        structure, floats = classify(self._chain.matrix), Chain(self._chain.names, self._chain.matrix)
        return structure, stationary_shares(floats, structure, reversibility(floats, structure)).floats


class Evolution:
    """For answers: accurate in every entry, within one budget for all steps up to `horizon`."""

    def __init__(self, chain: Chain, horizon: int, effort: float = 1.0) -> None:
        self._chain, self._horizon = chain, horizon
        self._stepper = _Stepper(chain, negligible=1e-305)
        self._last_single_step = steps_before_squaring(chain, horizon, effort)

    def at(self, step: int) -> Floats:
        stepper = self._stepper
        if not stepper.advance_to(step, self._last_single_step, self._horizon):
            stepper.shares, stepper.step = self._squares.advance(stepper.shares, step - stepper.step), step
        return np.minimum(stepper.shares, 1.0)

    @cached_property
    def _squares(self) -> Squares:
        return Squares(self._chain.matrix, "The distribution after so many steps")


class LiveDistribution:
    """For a plot that follows a run: a few milliseconds a call, however far the run has gone."""

    def __init__(self, chain: Chain, overview: Overview) -> None:
        self._chain, self._overview = chain, overview
        self._squares = (
            Squares(chain.matrix, "The distribution") if chain.size <= _LIVE_SQUARED_STATES else None
        )
        self._stepper = self._at_start()

    def at(self, step: int) -> Floats | None:
        """The distribution after `step` steps. None until repeated calls catch a large chain up."""
        if step < self._stepper.step:
            self._stepper = self._at_start()
        stepper = self._stepper
        if self._squares is not None:
            stepper.shares, stepper.step = self._squares.advance(stepper.shares, step - stepper.step), step
        affordable = stepper.step + max(1, _WORK_PER_FRAME // step_work(self._chain))
        return stepper.shares.copy() if stepper.advance_to(step, affordable, step) else None

    def _at_start(self) -> _Stepper:
        return _Stepper(self._chain, 1e-9 / self._chain.size, self._overview)
