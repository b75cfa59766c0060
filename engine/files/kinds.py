"""The kinds of model that a document can hold."""

from typing import Literal

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.density.model import Density
from lilyhop.engine.knapsack.model import Knapsack

Model = ChainModel | Density | Knapsack
Kind = Literal["chain", "density", "knapsack"]


def kind_of(model: Model) -> Kind:
    return "density" if isinstance(model, Density) else "knapsack" if isinstance(model, Knapsack) else "chain"
