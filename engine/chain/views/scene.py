"""One moment of a walk, and the plots that can be made of it."""

from collections.abc import Callable
from dataclasses import dataclass

from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.views import live
from lilyhop.engine.chain.views.answers import Answers
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.plots import Bars, Lines


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: WalkSnapshot
    named: Named
    answers: Answers | None

    @property
    def parts(self) -> tuple[WalkSnapshot, Named, Overview | None]:
        return self.snapshot, self.named, self.answers.overview if self.answers else None


@dataclass(frozen=True)
class View:
    title: str
    content: Callable[[Scene], Bars | Lines]
    has_bars: bool = False


VIEWS = {
    "visits": View("Visits so far", lambda scene: live.visit_bars(*scene.parts), has_bars=True),
    "distance": View("Distance to exact", lambda scene: live.distance_lines(*scene.parts)),
    "shares": View("Running shares", lambda scene: live.running_lines(*scene.parts)),
    "path": View("Path", lambda scene: live.path_lines(*scene.parts)),
}
