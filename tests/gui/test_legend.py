import random

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetrics

from lilyhop.gui.plots.legend import legend_rows
from lilyhop.gui.theme import font

pytestmark = pytest.mark.usefixtures("application")


def labels_by_row(labels, width, height):
    rows = legend_rows([(label, QColor("red"), "line") for label in labels], QRectF(0, 0, width, height))
    return [[label for label, _, _ in row] for row in rows]


def test_a_narrow_plot_wraps_its_legend_and_keeps_the_words():
    labels = ["chain 1", "best", "greedy", "optimum"]
    assert labels_by_row(labels, 500, 300) == [labels]
    assert labels_by_row(labels, 190, 300) == [labels[:2], labels[2:]]


@pytest.mark.parametrize("seed", range(20))
def test_every_entry_stays_inside_the_plot_and_leaves_room_for_it(seed):
    chance, width_of = random.Random(seed), QFontMetrics(font(11)).horizontalAdvance
    labels = [f"{place}" + "n" * chance.randrange(90) for place in range(chance.randint(1, 8))]
    width, height = chance.randint(300, 900), chance.randint(180, 600)
    rows = labels_by_row(labels, width, height)
    assert [label[0] for row in rows for label in row] == [label[0] for label in labels]
    assert all(sum(width_of(label) + 34 for label in row) <= width for row in rows)
    assert len(rows) <= height / 90
