import math
import threading
import time
from functools import partial

import pytest

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.source import ReadOptions, open_source
from lilyhop.engine.run.job import Job
from lilyhop.engine.run.pacing import FULL_SPEED, Pace
from lilyhop.engine.run.runner import Runner
from lilyhop.engine.run.settings import RunSettings
from lilyhop.engine.run.simulation import Simulation, Snapshot
from lilyhop.engine.run.wanted import Cancelled, stop_if_unwanted


class Counter(Simulation):
    def __init__(self, chains=1, fails_at=math.inf):
        super().__init__(RunSettings(chains=chains))
        self.fails_at = fails_at

    def _take(self, most):
        self.taken += most
        if self.taken >= self.fails_at:
            raise ZeroDivisionError

    def draw(self, steps):
        raise NotImplementedError

    def snapshot(self):
        return Snapshot(self.chains, self.burn_in, self.taken)


@pytest.fixture
def runner():
    made = Runner()
    made.set_speed(FULL_SPEED)
    yield made
    made.close()


def at_rest(runner):
    for _ in range(30_000):
        if not (status := runner.status).working:
            return status
        time.sleep(0.001)
    raise AssertionError("the runner never came to rest")


def test_steps_asked_for_while_preparing_are_all_taken(runner):
    ready = threading.Event()
    runner.load(lambda: ready.wait() and Counter())
    for _ in range(3):
        runner.step()
    assert runner.status.snapshot is None
    ready.set()
    assert at_rest(runner).snapshot.taken == 3


@pytest.mark.parametrize("end", [1, 7, 123_456_789])
def test_it_stops_exactly_at_the_end_and_play_starts_over(runner, end):
    runner.load(Counter)
    runner.stop_at(end)
    for _ in range(2):
        before = runner.status.snapshot
        runner.play()
        status = at_rest(runner)
        assert (status.snapshot.taken, status.finished, status.playing) == (end, True, False)
        assert status.snapshot is not before
    runner.step()
    assert at_rest(runner).snapshot.taken == end


def test_a_snapshot_of_an_older_simulation_is_never_shown(runner):
    runner.play()
    runner.stop_at(10**9)
    for chains in range(1, 200):
        runner.load(lambda chains=chains: Counter(chains))
        time.sleep(chains % 3 / 2000)
        snapshot = runner.status.snapshot
        assert snapshot is None or snapshot.chains == chains


def test_an_error_ends_the_run_and_a_new_one_plays_on(runner):
    runner.stop_at(1000)
    runner.load(lambda: Counter(fails_at=50))
    runner.play()
    assert isinstance(at_rest(runner).error, ZeroDivisionError)
    runner.load(Counter)
    assert at_rest(runner).snapshot.taken == 1000


def test_the_pace_gives_the_speed_and_does_not_rush_after_a_stall(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    pace = Pace()
    pace.speed = 20
    taken = [pace.take(99)]
    for _ in range(1024):
        clock[0] += 1 / 128
        taken.append(pace.take(99))
    assert (taken[0], max(taken), sum(taken)) == (1, 1, 161)
    clock[0] += 60
    assert pace.take(99) == 6


def test_a_slow_preparation_gives_way_to_a_newer_one(runner):
    begun = threading.Event()

    def for_ever():
        begun.set()
        while True:
            stop_if_unwanted()

    runner.load(for_ever)
    assert begun.wait(30)
    runner.load(partial(Counter, 3))
    assert at_rest(runner).snapshot.chains == 3


@pytest.mark.parametrize("check", [lambda progress: progress(0.5), lambda _: stop_if_unwanted()])
def test_a_cancelled_job_unwinds(check):
    def for_ever(progress):
        while True:
            check(progress)

    job = Job(for_ever)
    job.cancel()
    assert job.wait(30)
    with pytest.raises(Cancelled):
        job.result()


def test_a_heavy_job_brings_its_error_back_from_the_process(tmp_path):
    job = Job(partial(open_source, tmp_path / "absent.csv", ReadOptions()), heavy=True)
    assert job.wait(120)
    with pytest.raises(InputError, match="absent"):
        job.result()


def test_saying_the_same_stop_again_makes_no_step_due(runner):
    runner.set_speed(1e-6)
    runner.load(Counter)
    runner.play()
    while not (snapshot := runner.status.snapshot) or not snapshot.taken:
        time.sleep(0.001)
    for _ in range(20):
        runner.stop_at(None)
        time.sleep(0.001)
    runner.pause()
    assert at_rest(runner).snapshot.taken == 1


def test_steps_asked_for_at_the_stop_are_not_saved_up(runner):
    runner.load(Counter)
    runner.stop_at(2)
    for _ in range(5):
        runner.step()
    assert at_rest(runner).snapshot.taken == 2
    runner.stop_at(None)
    assert at_rest(runner).snapshot.taken == 2
