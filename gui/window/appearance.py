"""How the window looks: light or dark, presenting or not, and with or without the exact answers."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt
from PySide6.QtWidgets import QApplication

from lilyhop.gui.style import style_sheet
from lilyhop.gui.theme import DARK, LIGHT, Theme
from lilyhop.gui.widgets import layout_memory
from lilyhop.gui.window.actions import finish_typing

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

# A presentation is laid out at this size, and magnified to fill the screen.
_SLIDE = QSize(960, 540)
_LEAST_SCALE = 1.05


def presentation_scale(screen: QSize) -> float:
    return max(_LEAST_SCALE, min(screen.width() / _SLIDE.width(), screen.height() / _SLIDE.height()))


class Appearance(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._scale = 1.0
        self._usual_geometry = window.saveGeometry()

    @property
    def commands(self) -> dict[str, Callable[[], object]]:
        always: dict[str, Callable[[], object]] = {
            "switch_theme": self._switch_theme,
            "hide_answers": self._switch_hiding,
            "present": self.leave if self.presenting else self._present,
            "reset_layout": self._reset_layout,
        }
        return always | ({"controls": self._switch_controls} if self.presenting else {})

    @property
    def presenting(self) -> bool:
        return self._scale > 1

    @property
    def workspace_theme(self) -> Theme:
        return replace(self._window.theme, scale=self._scale)

    @property
    def usual_geometry(self) -> QByteArray:
        """The window's place when it is not presenting."""
        return self._usual_geometry if self.presenting else self._window.saveGeometry()

    def apply(self, *, afresh: bool = False) -> None:
        window, theme = self._window, self.workspace_theme
        QApplication.setPalette(theme.palette())
        window.setStyleSheet(style_sheet(window.theme))
        # Dialogs are outside the body, and keep their size.
        window.body.setStyleSheet(style_sheet(theme) if self.presenting else "")
        window.menuBar().setHidden(self.presenting)
        window.run_bar.suit(theme)
        for tab in window.all_tabs:
            tab.rebuild(theme, afresh=afresh)
        self._show_switches()

    def leave(self) -> None:
        self._set_scale(1.0)
        self._window.showNormal()
        self._window.restoreGeometry(self._usual_geometry)

    def follow_screen(self) -> None:
        """The system may move a presentation to another screen."""
        if self.presenting:
            self._set_scale(presentation_scale(self._window.screen().size()))

    def _present(self) -> None:
        self._usual_geometry = self._window.saveGeometry()
        self._window.showFullScreen()
        self._set_scale(presentation_scale(self._window.screen().size()))
        self._window.windowHandle().screenChanged.connect(
            self.follow_screen, Qt.ConnectionType.UniqueConnection
        )

    def _set_scale(self, scale: float) -> None:
        if scale != self._scale:
            self._scale = scale
            self._rebuild()

    def _switch_theme(self) -> None:
        self._window.theme = LIGHT if self._window.theme.dark else DARK
        QSettings().setValue("theme", "dark" if self._window.theme.dark else "light")
        self._rebuild()

    def _reset_layout(self) -> None:
        layout_memory.forget()
        self._rebuild(afresh=True)

    def _rebuild(self, *, afresh: bool = False) -> None:
        finish_typing()
        self.apply(afresh=afresh)
        self._window.menu_actions.refresh()
        self._window.tab.setFocus()

    def _switch_hiding(self) -> None:
        window = self._window
        window.hides_answers = not window.hides_answers
        QSettings().setValue("hides_answers", window.hides_answers)
        for tab in window.all_tabs:
            tab.hide_answers(window.hides_answers)
        self._show_switches()

    def _switch_controls(self) -> None:
        controls = self._window.tab.workspace.controls
        controls.setVisible(controls.isHidden())

    def _show_switches(self) -> None:
        window = self._window
        window.step_bar.suit(self.workspace_theme, hidden=window.hides_answers)
        window.menu_actions.by_key["hide_answers"].setChecked(window.hides_answers)
        window.menu_actions.by_key["present"].setChecked(self.presenting)
