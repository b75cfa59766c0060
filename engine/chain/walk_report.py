"""A walk's results under the names that `lilyhop run` prints."""

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.exact.overview import overview
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.report import Report


def walk_report(snapshot: WalkSnapshot) -> Report:
    report = Report()

    def named(shares: Floats) -> dict[str, float]:
        return dict(zip(snapshot.chain.names, shares.tolist(), strict=True))

    def reference() -> dict[str, float]:
        answers = overview(snapshot.chain)
        if len(answers.structure.closed_classes) > 1:
            report.notes.append(
                "The chain has several closed classes, so the reference follows the classes that these "
                "walkers fell into. `lilyhop analyze` gives the average over all walks as long_run."
            )
        return named(answers.expected_shares(snapshot.walkers))

    report.fields |= {
        "frequencies": lambda: named(snapshot.frequencies),
        "final": lambda: named(snapshot.walkers),
        "reference": reference,
    }
    return report
