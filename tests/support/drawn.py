"""Small drawn chains for tests."""

from lilyhop.engine.chain.model import Arrow, DrawnChain, State


def drawn(rows, names=None, **more):
    """From rows of typed text, where None is no arrow."""
    names = names or [f"s{index}" for index in range(len(rows))]
    arrows = (
        Arrow(source, target, str(text))
        for source, row in enumerate(rows)
        for target, text in enumerate(row)
        if text is not None
    )
    return DrawnChain(states=tuple(State(*pair) for pair in enumerate(names)), arrows=tuple(arrows), **more)


def random_drawn(random, size, arrows_each=2):
    rows = [[None] * size for _ in range(size)]
    for row in rows:
        for target in random.choice(size, min(size, arrows_each), replace=False):
            row[target] = ""
    return drawn(rows)
