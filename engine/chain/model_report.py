"""The exact answers to all that a stored chain asks."""

from lilyhop.engine.chain.asking import accounting, reward_values
from lilyhop.engine.chain.exact.hastings import metropolis_hastings
from lilyhop.engine.chain.exact.report import analyze_chain
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.resolve import resolve_as_drawn, target_weights
from lilyhop.engine.chain.states import state_indices
from lilyhop.engine.numbers import count_text
from lilyhop.engine.report import Report


def analyze_model(model: ChainModel, steps: int | None) -> Report:
    chain, notes = resolve_as_drawn(model), []
    if model.weights:
        hastings = metropolis_hastings(chain, target_weights(model))
        chain = hastings.chain
        if unweighted := chain.size - len(model.weights):
            notes.append(
                f"A target weight of 1 was taken for {count_text(unweighted, 'state')} with none given."
            )
        if hastings.message:
            notes.append(hastings.message)
    targets = state_indices(model, model.targets)
    report = analyze_chain(
        chain,
        steps,
        targets,
        path=model.path or None,
        rewards=reward_values(model),
        accounting=accounting(model),
    )
    report.notes[:0] = notes
    return report
