"""One moment of a walk, and the plots that can be made of it."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lilyhop.engine.chain.exact.evolution import LiveDistribution
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.views import live
from lilyhop.engine.chain.views.answers import Answers
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.plots import HIDDEN_LINES, Bars, Lines, View


@dataclass(frozen=True)
class Scene:
    snapshot: WalkSnapshot
    named: Named
    answers: Answers | None
    hidden: bool = False  # the answers are left out on purpose

    @property
    def parts(self) -> tuple[WalkSnapshot, Named, Overview | None]:
        return self.snapshot, self.named, self.answers.overview if self.answers else None


def _walkers(scene: Scene) -> Bars:
    snapshot, named, overview = scene.parts
    exact = _follower(snapshot.chain, overview).at(snapshot.taken) if overview else None
    # The exact distribution of a large chain catches up with the run over several frames.
    bars = live.walker_bars(snapshot, named, exact, awaited=not scene.hidden)
    return replace(bars, provisional=bool(overview) and exact is None)


# It carries the distribution on from the step that was last shown.
_follower = lru_cache(maxsize=1)(LiveDistribution)


def _steps(scene: Scene) -> Lines:
    if scene.answers and scene.answers.series:
        return live.share_lines(scene.answers.series, scene.named, scene.snapshot)
    return HIDDEN_LINES if scene.hidden else Lines((), empty="There is no exact answer to show here.")


def _distance(scene: Scene) -> Lines:
    return HIDDEN_LINES if scene.hidden else live.distance_lines(*scene.parts)


VIEWS: dict[str, View[Scene]] = {
    "visits": View("Visits so far", lambda scene: live.visit_bars(*scene.parts), has_bars=True),
    "walkers": View("Where walkers are now", _walkers, has_bars=True),
    "steps": View("Shares against n", _steps),
    "distance": View("Distance to exact", _distance),
    "shares": View("Running shares", lambda scene: live.running_lines(*scene.parts)),
    "path": View("Path", lambda scene: live.path_lines(*scene.parts)),
}
