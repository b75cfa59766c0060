"""The column that checks a run: the verdict, the traces and the numbers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lilyhop.engine.density.run_tables import Findings, comparison_table, findings
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import LINE_VIEWS
from lilyhop.engine.plots import HIDDEN_LINES, Lines
from lilyhop.gui.background import Latest, Throttle, describe
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import GAP, choice, column
from lilyhop.gui.widgets.cards import CardPair, Remedies, Tone, VerdictBanner
from lilyhop.gui.widgets.table import TableView

_TONES: dict[str, Tone] = {"good": "good", "early": "info", "warning": "warning"}


class PlotStack(QWidget):
    """One plot for each variable."""

    def __init__(self, theme: Theme, title: str) -> None:
        super().__init__()
        self.plots = [LinePlot(theme), LinePlot(theme)]
        self.setLayout(column(*((plot, 1) for plot in self.plots), spacing=0))
        for plot in self.plots:
            plot.setMinimumHeight(70)
            plot.setAccessibleName(title)

    def show_lines(self, contents: Sequence[Lines], only: int | None = None) -> None:
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(contents))
            if place < len(contents) and only in (None, place):
                plot.show_lines(contents[place])
                # One width lines the plots up, unless the numbers are too long for it.
                plot.y_axis.setWidth(58 if max(map(abs, plot.viewRange()[1])) < 1e4 else None)


class Checks(QWidget):
    found = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.findings: Findings | None = None
        self._hidden = False
        self._checking = Latest(self)
        self._checked: tuple[object, ...] = ()
        self._wanted: tuple[object, ...] = ()
        self._check_throttle, self._plot_throttle = Throttle(0.3), Throttle(0.09)
        self._plotted: dict[tuple[str, int], DensitySnapshot] = {}
        self._turn = 0
        self.focus = choice("The sampler that this column checks", {})
        self.verdict = VerdictBanner()
        self.verdict.setMinimumHeight(theme.px(72))
        self.stacks = {name: PlotStack(theme, view.title) for name, view in LINE_VIEWS.items()}
        self.summary, self.diagnostics = TableView(theme, "Summary"), TableView(theme, "Diagnostics", 90)
        self.comparison = TableView(theme, "Comparison")
        plots = {view.title: self.stacks[name] for name, view in LINE_VIEWS.items()}
        tables = {"Summary": self.summary, "Diagnostics": self.diagnostics, "Comparison": self.comparison}
        cards = CardPair(theme, "density", (plots, 370), (tables, 320))
        self._tables = cards.card_of(self.comparison)
        self.setLayout(column(self.focus, self.verdict, (cards, 1), spacing=GAP))
        self.veil("info", "Preparing…", "")

    def show_samplers(self, titles: Sequence[str]) -> None:
        before = self.focus.count()
        if list(titles) != [self.focus.itemText(at) for at in range(before)]:
            chosen = self.focus.currentIndex()
            self.focus.clear()
            self.focus.addItems(list(titles))
            self.focus.setCurrentIndex(min(max(chosen, 0), len(titles) - 1))
        self.focus.setVisible(len(titles) > 1)
        self._tables.offer(self.comparison, len(titles) > 1)
        if len(titles) > max(before, 1):
            self._tables.bring_up(self.comparison)

    def hide_answers(self, hidden: bool) -> None:
        self._hidden = hidden
        self._check_throttle.due = self._plot_throttle.due = 0
        self._plotted.clear()
        self.stacks["distance"].show_lines([HIDDEN_LINES if hidden else Lines((), empty=" ")])
        if self.findings and hidden:
            self.verdict.say_hidden(self.findings.verdict.numbers)
            self.summary.viewport().hide()
        self.forget()

    @property
    def is_current(self) -> bool:
        """Whether the findings are those of the run as it was last shown."""
        return self.findings is not None and self._checked == self._wanted and not self._checking.busy

    def forget(self) -> None:
        """The run has started again, so a check that is under way is of no use."""
        self._checking.cancel()
        self.findings, self._checked = None, ()

    def veil(self, tone: Tone, headline: str, detail: str, remedies: Remedies | None = None) -> None:
        self.forget()
        self._plotted.clear()
        self.verdict.say(tone, headline, detail, remedies)
        for table in (self.summary, self.diagnostics, self.comparison):
            table.viewport().hide()
        for stack in self.stacks.values():
            for plot in stack.plots:
                plot.set_stale(True)
                plot.set_message("" if plot.shown else " ")

    def show_runs(self, runs: Sequence[DensitySnapshot]) -> bool:
        """Returns whether something has still to catch up."""
        self._wanted, run = (*runs, self.focus.currentIndex()), runs[self.focus.currentIndex()]
        if self._wanted != self._checked and not self._checking.busy:
            self._check_throttle.run(partial(self._check, runs))
        name = next((name for name, stack in self.stacks.items() if stack.isVisible()), None)
        behind = [at for at in range(2) if name and self._plotted.get((name, at)) is not run]
        if name and behind:
            self._plot_throttle.run(partial(self._plot, name, behind, run))
        return bool(behind) or not self.is_current

    def _plot(self, name: str, behind: list[int], run: DensitySnapshot) -> None:
        """One plot a turn, so that no frame has to paint both."""
        self._turn += 1
        place = behind[self._turn % len(behind)]
        self._plotted[name, place] = run
        self.stacks[name].show_lines(LINE_VIEWS[name].shown(run, self._hidden), only=place)

    def _check(self, runs: Sequence[DensitySnapshot]) -> None:
        self._checked = self._wanted
        self._checking.request(
            lambda _: [findings(run, hidden=self._hidden) for run in runs],
            self._show_findings,
            lambda error: self.verdict.say("bad", "The run could not be checked", describe(error)),
        )

    def _show_findings(self, every: list[Findings]) -> None:
        found = self.findings = every[self.focus.currentIndex()]
        verdict = found.verdict
        detail = "\n".join(filter(None, (verdict.numbers, *verdict.warnings[1:])))
        if self._hidden:
            self.verdict.say_hidden(verdict.numbers)
        else:
            self.verdict.say(_TONES[verdict.level], verdict.sentence.removesuffix("."), detail)
        contents = {
            self.summary: found.summary,
            self.diagnostics: found.diagnostics,
            self.comparison: comparison_table(every),
        }
        for table, content in contents.items():
            table.show_table(content)
            table.viewport().show()
        self.found.emit(found)
