"""A chain's exact answers under the names that `--view` takes."""

from dataclasses import dataclass

from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.chain.topics import hastings, hitting, rewards, steps, structure, working
from lilyhop.engine.chain.topics.question import Question, Reply, Subject
from lilyhop.engine.chain.views.matrix import matrix_table
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.run.job import Progress
from lilyhop.engine.tables import Table


@dataclass(frozen=True)
class Topic:
    title: str
    question: Question
    needs: str = ""  # the part of the model without which there is nothing to ask
    option: str = ""  # what gives that part to the command
    for_large: bool = False  # whether the report of a large chain includes it


TOPICS = {
    "classes": Topic("Classes and periods", structure.classes, for_large=True),
    "stationary": Topic("The long run", structure.long_run, for_large=True),
    "distribution": Topic("The distribution after n steps", steps.distribution),
    "power": Topic("The matrix Pⁿ", steps.power),
    "hitting": Topic("Reaching the target", hitting.to_targets, "targets", "--target", for_large=True),
    "absorption": Topic("Absorption", hitting.absorption),
    "expected-visits": Topic("Expected visits", hitting.visits),
    "path-probability": Topic("The chance of a path", steps.path, "path", "--path", for_large=True),
    "balance": Topic("Detailed balance", structure.balance),
    "eigenvalues": Topic("Eigenvalues", steps.eigenvalues),
    "mixing": Topic("Mixing", steps.mixing),
    "rewards": Topic("Rewards", rewards.totals, "rewards", "--reward", for_large=True),
    "acceptance": Topic("Target weights", hastings.weights, "weights", "--weight", for_large=True),
    "metropolis": Topic("The Metropolis-Hastings matrix", hastings.resulting_matrix, "weights", "--weight"),
    "working-step": Topic("One step, worked out", working.one_step),
    "working-stationary": Topic("The stationary equations", working.stationary),
    "working-hitting": Topic("The hitting equations", working.hitting, "targets", "--target"),
}


def reply_to(view: str, model: ChainModel) -> Reply:
    topic = TOPICS[view]
    if topic.needs and not getattr(model, topic.needs):
        raise InputError(f"The view {view} needs {topic.option}.")
    reply = topic.question(Subject(model))
    if not reply.exhibits:
        raise NoAnswer(reply.sentence)
    return reply


def every_reply(model: ChainModel, progress: Progress) -> dict[str, Reply]:
    """By title. One that cannot be had says why."""
    subject, replies = Subject(model), {}
    for done, topic in enumerate(TOPICS.values()):
        progress(done / len(TOPICS))
        if (topic.needs and not getattr(model, topic.needs)) or not (
            topic.for_large or isinstance(model, DrawnChain)
        ):
            continue
        try:
            if (reply := topic.question(subject)).exhibits:
                replies[topic.title] = reply
        except (NoAnswer, InputError) as reason:
            replies[topic.title] = Reply(str(reason))
    return replies


def walked_matrix(model: ChainModel) -> Table:
    """With the fractions as they were typed, unless target weights have changed them."""
    resolve(model)
    table = hastings.resulting_matrix(Subject(model)).exhibits[0] if model.weights else matrix_table(model)
    assert isinstance(table, Table)
    return table
