import pytest
from densities import NORMAL, TWO_MODES, density, sampling
from msgspec.structs import replace

from lilyhop.engine.density.report import run_report
from lilyhop.engine.density.verdict import verdict


def after(steps, model, name="metropolis", **settings):
    run = sampling(model, name, **settings)
    run.advance(run.burn_in + steps)
    return run.snapshot()


def test_chains_in_different_modes_disagree():
    assert "disagree" in verdict(after(5000, TWO_MODES, step=0.5)).sentence


@pytest.mark.parametrize(("weight", "missed"), [(3, "25%"), (49, "2%")])
def test_a_missed_mode_is_measured(weight, missed):
    model = density(f"exp(-2((x+4)^2+(y+4)^2)) + {weight}exp(-2((x-4)^2+(y-4)^2))", start=(4.0, 4.0))
    assert f"about {missed} of the exact target is missed" in verdict(after(50_000, model, step=0.5)).sentence


def test_a_stuck_chain_has_no_effective_size():
    results = run_report(after(2000, replace(NORMAL, start=(1.0, -2.0)), step=1e6)).collect()
    assert results["ess"] == results["mcse"] == {"x": None, "y": None}
    assert results["sd"] == {"x": 0, "y": 0}
    assert "stuck" in results["warnings"][0]


def test_gibbs_from_the_old_point_shows_only_in_the_joint():
    snapshot = after(20_000, NORMAL, "gibbs", old_point=1)
    assert snapshot.sds == pytest.approx([1, 2], rel=0.03)
    assert abs(snapshot.correlation) < 0.05
    damage, label = verdict(snapshot).warnings
    assert "joint histogram" in damage
    assert "classic mistake" in label


def test_dropping_rejections_is_caught_from_the_draws():
    assert "agree with each other, but" in verdict(after(50_000, NORMAL, drop_rejected=1)).sentence


def test_divergences_are_counted_and_walls_are_not():
    assert "diverged" in verdict(after(2000, NORMAL, "hmc", step=3)).warnings[-1]
    assert after(2000, density("1", (0, 1), (0, 1)), "nuts").divergences == 0


@pytest.mark.parametrize("chains", [1, 4, 100])
def test_a_healthy_run_is_never_warned_of(chains):
    for seed in range(5):
        run = sampling(NORMAL, chains=chains, seed=seed)
        while run.taken < 1e6 / chains:
            run.advance(1 + run.taken // 3)
            assert verdict(run.snapshot()).level != "warning"
        assert verdict(run.snapshot()).level == "good"


def test_a_mean_with_no_variance_has_no_error():
    results = run_report(after(5000, density("1/(1+x^2)"), "independence")).collect()
    assert results["mcse"] == {"x": None}
    assert any("no variance" in note for note in results["notes"])
