"""The window's style sheet. Widgets choose a look through their `role` property."""

import re

from lilyhop.gui.theme import TYPE_PIXELS, Theme


def style_sheet(theme: Theme) -> str:
    if not theme.presenting:
        return _rules(theme)
    rules = f"* {{ font-size: {TYPE_PIXELS}px; }} {_rules(theme)}"
    # Rounding down keeps a radius within half of its side, past which Qt draws it square.
    return re.sub(r"(\d+)px", lambda size: f"{int(int(size[1]) * theme.scale)}px", rules)


def _rules(theme: Theme) -> str:
    t = theme
    hover = t.tint(t.accent, 0.1).name()
    tones = "".join(
        f"""QFrame[role="{role}"] {{ background: {t.tint(colour, 0.12).name()}; border-radius: 8px; }}
        QFrame[role="{role}"] QLabel[role="heading"], QLabel[role="{role}-text"] {{ color: {colour}; }}"""
        for role, colour in (("good", t.good), ("warning", t.warning), ("bad", t.bad), ("info", t.accent))
    )
    return f"""
    QMainWindow {{ background: {t.window}; }}
    QMenuBar {{ background: {t.card}; color: {t.muted}; padding: 2px 6px 0; }}
    QMenuBar::item {{ padding: 4px 10px; border-radius: 4px; }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {hover}; color: {t.ink}; }}
    QMenu {{ background: {t.card}; border: 1px solid {t.border}; padding: 4px; }}
    QMenu::item {{ padding: 5px 22px 5px 12px; border-radius: 4px; }}
    QMenu::item:disabled {{ color: {t.line}; }}
    QMenu::separator {{ height: 1px; background: {t.border}; margin: 4px 6px; }}
    QToolTip {{ background: {t.card}; color: {t.ink}; border: 1px solid {t.border}; padding: 4px; }}
    QFrame[role="top"] {{ background: {t.card}; border-bottom: 1px solid {t.border}; }}
    QFrame[role="bottom"] {{ background: {t.card}; border-top: 1px solid {t.border}; }}
    QFrame[role="card"] {{ background: {t.card}; border: 1px solid {t.border}; border-radius: 9px; }}
    QFrame[role="well"] {{ background: {t.well}; border-radius: 6px; }}
    QFrame[role="rule"] {{ background: {t.border}; max-height: 1px; min-height: 1px; }}
    QLabel[role="muted"] {{ color: {t.muted}; }}
    QLabel[role="heading"] {{ font-size: 14px; font-weight: 600; }}
    QLabel[role="title"] {{ font-size: 15px; font-weight: 600; }}
    {tones}
    QPushButton, QToolButton, QComboBox {{
        background: {t.card}; border: 1px solid {t.border}; border-radius: 6px; padding: 6px 12px;
    }}
    QFileDialog QToolButton {{ padding: 2px; }}
    QPushButton:hover, QToolButton:hover, QComboBox:hover {{ background: {hover}; }}
    QPushButton:focus, QComboBox:focus, QPushButton:checked {{ border-color: {t.accent}; }}
    QPushButton:checked {{ background: {hover}; }}
    QPushButton:disabled {{ color: {t.line}; }}
    QPushButton::menu-indicator {{ width: 0; }}
    QPushButton[role="primary"] {{
        background: {t.accent}; border-color: {t.accent}; color: {t.card}; font-weight: 600;
    }}
    QPushButton[role="primary"]:hover {{ background: {t.tint(t.accent, 0.88).name()}; }}
    QPushButton[role="primary"]:disabled {{ background: {t.line}; border-color: {t.line}; }}
    QPushButton[role="small"] {{ padding: 3px 9px; }}
    QPushButton[role="urgent"] {{
        padding: 3px 9px; color: {t.warning}; border-color: {t.warning}; font-weight: 600;
        background: {t.tint(t.warning, 0.12).name()};
    }}
    QPushButton[role="quiet"] {{ padding: 3px 7px; border-color: transparent; background: none; }}
    QPushButton[role="quiet"]:hover, QPushButton[role="quiet"]:focus {{ background: {hover}; }}
    QComboBox {{ padding-right: 2px; }}
    QComboBox[role="small"] {{ padding: 3px 2px 3px 8px; }}
    QComboBox[role="heading"] {{ padding: 3px 2px 3px 8px; font-weight: 600; }}
    QComboBox::drop-down {{ border: none; width: 22px; }}
    QComboBox::down-arrow {{ image: url(icons:chevron.svg); width: 10px; height: 10px; }}
    QLineEdit, QPlainTextEdit {{
        background: {t.card}; border: 1px solid {t.border}; border-radius: 6px; padding: 5px 6px;
    }}
    QLineEdit[role="small"] {{ padding: 2px 6px; }}
    QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {t.accent}; }}
    QLineEdit[role="invalid"], QPlainTextEdit[role="invalid"] {{ border-color: {t.bad}; }}
    QCheckBox::indicator {{ width: 14px; height: 14px; border: 1px solid {t.line}; border-radius: 4px; }}
    QCheckBox::indicator:focus {{ border-color: {t.accent}; }}
    QCheckBox::indicator:checked {{ background: {t.accent}; image: url(icons:tick.svg); }}
    QSlider {{ min-height: 20px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {t.border}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
    QSlider::handle:horizontal {{
        background: {t.card}; border: 2px solid {t.accent}; width: 12px; margin: -6px 0; border-radius: 8px;
    }}
    QSlider::handle:horizontal:focus {{ background: {t.accent}; }}
    QTabWidget::pane {{ border: none; }}
    QTabBar {{ qproperty-drawBase: 0; }}
    QTabBar::tab {{
        background: none; color: {t.muted}; padding: 6px 2px; margin: 0 5px;
        border-bottom: 2px solid transparent;
    }}
    QTabBar::tab:hover {{ color: {t.ink}; }}
    QTabBar::tab:selected {{ color: {t.ink}; border-color: {t.accent}; }}
    QTabBar::close-button {{ image: url(icons:close.svg); }}
    QTabBar QToolButton {{ padding: 0; border-radius: 0; border: none; }}
    QSplitter::handle {{ background: none; }}
    QScrollArea, QTableView, QTextBrowser {{ border: none; background: {t.card}; }}
    QTableView QLineEdit {{ padding: 0 4px; border-radius: 4px; }}
    QHeaderView, QHeaderView::section, QTableCornerButton::section {{ background: {t.card}; border: none; }}
    QHeaderView::section {{ color: {t.muted}; padding: 3px 8px; }}
    QScrollBar {{ background: {t.card}; border: none; }}
    QAbstractScrollArea::corner {{ background: {t.card}; border: none; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {t.border}; border-radius: 3px; margin: 2px; }}
    QScrollBar::handle:vertical {{ min-height: 24px; }}
    QScrollBar::handle:horizontal {{ min-width: 24px; }}
    QScrollBar::handle:hover {{ background: {t.line}; }}
    QScrollBar::handle:disabled {{ background: {t.card}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QProgressBar {{ background: {t.border}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}
    """
