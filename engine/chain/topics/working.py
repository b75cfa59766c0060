"""The sums and equations behind the answers, written out."""

from collections.abc import Sequence

from lilyhop.engine.chain.exact.working import hitting_working, stationary_working, step_working
from lilyhop.engine.chain.topics.question import Reply, Subject


def _spaced(lines: Sequence[str]) -> str:
    """An equation long enough to wrap is followed by a blank line, so that the next is seen to begin."""
    return "\n".join(line + "\n" * (len(line) > 72) for line in lines).rstrip()


def one_step(subject: Subject) -> Reply:
    step = max(1, subject.model.horizon)
    sentence = f"From step {step - 1:,} to step {step:,}: each share, times the arrow that leads on from it."
    return Reply(sentence, (_spaced(step_working(subject.chain, step)),))


def stationary(subject: Subject) -> Reply:
    sentence = "A stationary π is a left eigenvector: π = π P, one equation for each column of the matrix."
    return Reply(sentence, (_spaced(stationary_working(subject.chain, subject.overview)),))


def hitting(subject: Subject) -> Reply:
    if not subject.targets:
        return Reply("Choose the states to reach first, under Hitting.")
    sentence = "Condition on the first step: one equation for each row of the matrix."
    return Reply(sentence, (_spaced(hitting_working(subject.chain, subject.targets)),))
