"""The part of a document that says how to run it."""

from typing import Annotated

from msgspec import Meta

from lilyhop.engine.limits import MAX_CHAINS, MAX_SEED, MAX_STEPS
from lilyhop.engine.value import Value


class SamplerChoice(Value, frozen=True):
    name: str = "metropolis"
    # Only what the user has set. The rest is tuned in burn-in.
    settings: tuple[tuple[str, float], ...] = ()


class RunSettings(Value, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 1
    chains: Annotated[int, Meta(ge=1, le=MAX_CHAINS)] = 4
    burn_in: Annotated[int, Meta(ge=0, le=MAX_STEPS)] = 0
    # Counted steps, after burn-in. It decides where a run ends, never what it draws.
    stop_at: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None
    samplers: tuple[SamplerChoice, ...] = ()
