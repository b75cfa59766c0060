"""The examples in sections. Their files give the order, and a section runs from its first example on."""

from lilyhop.engine.files.document import Document
from lilyhop.engine.files.examples import examples

_FIRST_EXAMPLES = {
    "darts": "First steps",
    "gamblers-ruin": "Classic chains",
    "balance": "From chains to samplers",
    "dropped-steps": "How samplers go wrong",
    "coin": "From prior to posterior",
    "greedy-fails": "Search: the knapsack",
    "normal": "More targets to try",
}


def sections() -> dict[str, dict[str, Document]]:
    found: dict[str, dict[str, Document]] = {}
    title = next(iter(_FIRST_EXAMPLES.values()))
    for name, example in examples().items():
        title = _FIRST_EXAMPLES.get(name, title)
        found.setdefault(title, {})[name] = example
    return found
