"""The sums and equations behind the answers, written out."""

from lilyhop.engine.chain.exact.working import hitting_working, stationary_working, step_working
from lilyhop.engine.chain.topics.question import Reply, Subject


def one_step(subject: Subject) -> Reply:
    step = max(1, subject.model.horizon)
    sentence = f"From step {step - 1:,} to step {step:,}: each share, times the arrow that leads on from it."
    return Reply(sentence, ("\n".join(step_working(subject.chain, step)),))


def stationary(subject: Subject) -> Reply:
    sentence = "A stationary π is a left eigenvector: π = π P, one equation for each column of the matrix."
    return Reply(sentence, ("\n".join(stationary_working(subject.chain, subject.overview)),))


def hitting(subject: Subject) -> Reply:
    if not subject.targets:
        return Reply("Choose the states to reach first, under Hitting.")
    sentence = "Condition on the first step: one equation for each row of the matrix."
    return Reply(sentence, ("\n".join(hitting_working(subject.chain, subject.targets)),))
