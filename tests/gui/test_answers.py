"""The tabs of exact answers, and the live plots in the awkward cases."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLineEdit
from scipy.sparse import csr_array
from user import Drawer

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.files.document import new_document


class Panel:
    def __init__(self, user, title, choice=None):
        self.user, self.widget = user, user.open_tab(title)
        if choice:
            self.widget.choice.setCurrentText(choice)

    @property
    def reply(self):
        self.user.until(lambda: self.widget.reply)
        QApplication.processEvents()
        return self.widget.reply

    def column(self, title, exhibit=0):
        table = self.reply.exhibits[exhibit]
        column = next(column for column in table.columns if column.title == title)
        return [column.cell(row).text.split(" = ")[0] for row in range(table.rows)]

    def fill(self, name, text):
        fields = self.widget.findChildren(QLineEdit)
        self.user.fill(next(field for field in fields if field.accessibleName() == name), text)

    def type_down(self, column, *texts):
        assert self.reply
        view = self.widget.exhibits[0]
        self.user.click(
            self.user.place(view.viewport(), view.visualRect(view.model().index(0, column)).center())
        )
        for text in texts:
            self.user.enter(text)
            assert self.reply


def shown(user, view, snapshot):
    page = user.workspace.plots.pages[view]
    user.until(lambda: page.shown and page.shown.snapshot is snapshot and page.shown.answers)
    return page.plot.shown


def test_the_distribution_follows_n_the_start_and_the_drawing(start):
    user = start("frog")
    panel, drawer = Panel(user, "After n steps"), Drawer(user)
    assert panel.column("after 2") == ["11/25", "14/25"]
    panel.fill("n", "1")
    panel.type_down(0, "1", "3")
    assert panel.column("after 1") == ["9/20", "11/20"]
    for target, text in (("Left", "0.1"), ("Right", "0.9")):
        user.click(drawer.label("Left", target))
        user.enter(text)
    assert panel.column("after 1") == ["2/5", "3/5"]


def test_a_bad_number_in_a_table_is_refused(start):
    user = start("frog")
    before = user.document
    Panel(user, "After n steps").type_down(0, "lots")
    assert user.document is before
    assert 'start of "Left" is "lots"' in user.notice


def test_a_target_is_picked_by_clicking(start):
    user = start("gamblers-ruin")
    panel, drawer = Panel(user, "Hitting"), Drawer(user)
    user.push("Pick")
    user.click(drawer.state("Rich"))
    assert panel.column("probability") == ["0", "1/4", "1/2", "3/4", "1"]
    assert panel.column("mean steps") == ["∞"] * 4 + ["0"]
    user.click(drawer.state("Broke"))
    assert panel.column("mean steps") == ["0", "3", "4", "3", "0"]
    user.open_tab("Matrix")
    user.click(drawer.state("$1"))
    assert user.model.targets == (0, 4)


def test_rewards_are_named_typed_and_discounted(start):
    user = start("swap")
    panel = Panel(user, "Rewards")
    panel.fill("Names", "cost")
    panel.type_down(0, "100", "-50")
    assert panel.column("cost", exhibit=1) == ["50", "25"]
    panel.fill("Discount", "25%")
    panel.fill("Names", "price")
    assert panel.column("price", exhibit=1) == ["60", "500/3", "25"]


def test_target_weights_make_the_walker_follow_them(start):
    user = start("frog")
    panel = Panel(user, "Metropolis")
    panel.type_down(0, "3", "1")
    assert panel.column("accepted", exhibit=1) == ["1", "5/21", "1", "1"]
    assert Drawer(user).edge("Left", "Right").label == "0.7 × 0.24"
    bars = shown(user, "visits", user.run_to(400_000))
    assert bars.exact == pytest.approx([0.75, 0.25])
    assert (np.abs(bars.heights - bars.exact) < 2 * bars.noise).all()
    user.push("Remove the weights")
    assert Drawer(user).edge("Left", "Right").label == "0.7"


def test_one_way_arrows_that_cut_the_chain_are_named(start):
    user = start("restaurant")
    user.click(Drawer(user).pixel(Drawer(user).edge("Burger", "Pizza").curve.at(0.2)))
    user.press("Del")
    user.push("Rescale the row")
    Panel(user, "Metropolis").type_down(0, "2")
    user.until(lambda: "One-way arrows cut the chain apart" in user.workspace.verdict.detail.text())


def test_an_unfinished_chain_shows_no_old_answer(start):
    user = start("frog")
    panel = Panel(user, "Balance")
    assert panel.column("flow →") == ["7/24"]
    user.click(Drawer(user).label("Left", "Left"))
    user.enter("0.2")
    user.until(lambda: "sum to 0.9" in panel.widget.sentence.text())
    assert not panel.widget.exhibits[0].isVisible()


def test_on_a_periodic_chain_the_visits_settle_and_the_walkers_swing(start):
    user = start("swap")
    user.fill(user.window.run_bar.chains, "100000")
    snapshot = user.run_to(101)
    assert shown(user, "visits", snapshot).exact.tolist() == [0.5, 0.5]
    user.open_tab("Where walkers are now")
    bars = shown(user, "walkers", snapshot)
    assert bars.heights.tolist() == bars.exact.tolist() == [0, 1]


def test_an_absorbing_chain_opens_on_its_shares_against_n(start):
    user = start("gamblers-ruin")
    user.until(user.workspace.plots.pages["steps"].plot.isVisible)


def test_every_tab_of_a_small_chain_has_something_to_show(start):
    user = start("two-ponds")
    snapshot = user.run_to(100)
    Panel(user, "Hitting").fill("Target", "Log, Lily")
    Panel(user, "Paths").fill("Path", "Bank Reeds Lily")
    Panel(user, "Rewards").fill("Names", "flies")
    for title, widget in user.workspace.topics.items():
        for index in range(widget.choice.count()):
            reply = Panel(user, title, widget.choice.itemText(index)).reply
            assert reply.exhibits or reply.sentence == "There are no target weights yet."
    for title, view in (("Shares against n", "steps"), ("Running shares", "shares"), ("Path", "path")):
        user.open_tab(title)
        assert shown(user, view, snapshot).series


def test_a_large_chain_gets_a_heat_map_and_ranked_bars(start):
    size = 400
    # With every row alike, that row is the stationary distribution.
    shares = np.arange(1, size + 1) / (size * (size + 1) / 2)
    matrix = csr_array(np.tile(shares, (size, 1)))
    user = start(new_document(large_chain(tuple(f"s{at}" for at in range(size)), matrix)))
    bars = shown(user, "visits", user.run_to(1000))
    assert user.workspace.stage.heat_map.isVisible()
    assert bars.labels[0] == "s399"
    assert bars.exact == pytest.approx(shares[::-1][:30])
    assert Panel(user, "Structure").column("kind") == ["recurrent"]


def test_weights_that_are_all_zero_can_be_mended_where_they_were_typed(start):
    user = start("frog")
    panel = Panel(user, "Metropolis")
    panel.type_down(0, "0", "0")
    assert "0 in every state" in panel.reply.sentence
    panel.type_down(0, "2")
    assert panel.column("target") == ["1", "0"]


def test_a_metropolis_hop_is_explained_by_the_numbers_on_the_drawing(start):
    user = start("frog")
    Panel(user, "Metropolis").type_down(0, "3", "1")
    reasons = {
        (0, 0): "0.3 for its loop plus 0.533 for proposals that are rejected",
        (0, 1): "proposed with chance 0.7 and accepted with 0.238",
        (1, 0): "proposed with chance 0.5 and accepted with 1",
        (1, 1): "staying is 0.5 for its loop.",
    }
    for _ in range(12):
        user.window.opened.runner.step()
        user.until_at_rest()
        user.workspace.show_frame(user.status)
        assert reasons[tuple(user.status.snapshot.recent[-2:, 0])] in user.workspace.stage.caption.text


def test_a_small_window_does_not_cut_the_main_table_short(start):
    user = start("restaurant")
    user.window.resize(1280, 720)
    panel = Panel(user, "After n steps")
    panel.fill("n", "5")
    assert panel.column("after 5")
    user.until(
        lambda: user.window.width() == 1280 and panel.widget.exhibits[0].horizontalScrollBar().maximum() == 0
    )


def test_a_table_that_nearly_fits_is_squeezed_and_a_dragged_column_stays(start):
    user = start("restaurant")
    user.until_shown()
    table = user.workspace.matrix.matrix
    table.setFixedWidth(table.full_width - 10)
    user.qtbot.wait(50)
    assert table.horizontalScrollBar().maximum() == 0
    table.setColumnWidth(0, 200)
    table.setFixedHeight(table.height() - 20)
    user.qtbot.wait(50)
    assert table.columnWidth(0) == 200
