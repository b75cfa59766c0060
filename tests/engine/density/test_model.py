"""From options and gestures to a model, and from a model to a picture."""

import math

import numpy as np
import pytest
from densities import BIOASSAY, COIN, NORMAL, density, table
from msgspec.structs import replace

from lilyhop.engine.density.hills import dragged, hill_handles, with_hills
from lilyhop.engine.density.model import Density, Hill, Variable
from lilyhop.engine.density.options import apply_options
from lilyhop.engine.density.picture import curve, picture
from lilyhop.engine.density.reference import exact_reference
from lilyhop.engine.density.report import analyze_density
from lilyhop.engine.density.target import compile_target, with_sliders
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.engine.value import Parameter


def test_options_build_a_document(tmp_path):
    (tmp_path / "d.csv").write_text("k,n\n3,5\n4,5\n")
    document = apply_options(
        None,
        density="p^(c-1)",
        log_likelihood="binomial_lpmf(k, n, p)",
        data=str(tmp_path / "d.csv"),
        variables="p",
        bounds=["p=0:2/2"],
        param=["c=2"],
        start="0.5",
        sampler="hmc",
        set=["leapfrogs=3"],
        estimate=["p^2"],
    )
    assert document.run.samplers == (SamplerChoice("hmc", (("leapfrogs", 3),)),)
    assert document.model.start == (0.5,)
    results = analyze_density(document.model).collect()
    assert (results["mean"]["p"], results["estimates"][0]["exact"]) == pytest.approx(
        (9 / 13, 90 / 182), rel=1e-4
    )
    changed = apply_options(document, sampler="slice", bounds=["p=-inf:1"])
    assert (changed.run.samplers, changed.model.variables) == (
        (SamplerChoice("slice"),),
        (Variable("p", None, 1),),
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"log_density": "-b*x^2"}, '"b" at character 2.*--param b='),
        ({"density": "1"}, "not both"),
        ({"bounds": ["z=0:1"]}, '"z" is not a variable'),
        ({"bounds": ["x=1"]}, "NAME=LOW:HIGH"),
        ({"bounds": ["x=2:1"]}, "not below"),
        ({"variables": "a,b,c"}, "one or two"),
        ({"variables": "x,2y"}, "cannot name"),
        ({"param": ["x=1"]}, "both a variable and a parameter"),
        ({"param": ["q=1"]}, "no formula uses"),
        ({"start": "1,one"}, '"one" is not a finite number'),
        ({"sampler": "gibs"}, "gibs.*gibbs"),
        ({"set": ["stp=1"]}, "stp.*step"),
        ({"set": ["step=0"]}, "positive"),
        ({"sampler": "hmc", "set": ["leapfrogs=2.5"]}, "whole number"),
        ({"log_likelihood": "x"}, "needs --data"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InputError, match=words):
        apply_options(None, **{"log_density": "-x^2"} | options)


def test_sliders_follow_the_formula():
    kept = Parameter("b", 3, 0, 5)
    model = with_sliders(Density("-(ax^2 + b*xy + a*y^2)/size", parameters=(Parameter("old", 1, 0, 2), kept)))
    assert [parameter.name for parameter in model.parameters] == ["a", "b", "size"]
    assert compile_target(model).log_density(2, 1) == -11
    assert with_sliders(model) == model
    assert with_sliders(replace(model, formula="-(b")).parameters == model.parameters


def test_a_slider_compiles_nothing():
    first, second = (compile_target(Density("-b*x^2", parameters=(Parameter("b", b, 0, 9),))) for b in (1, 2))
    assert first.log_density.code is second.log_density.code
    assert (first.log_density(3), second.log_density(3)) == (-9, -18)


def test_a_variable_that_is_neither_used_nor_bounded_is_left_out():
    assert [compile_target(model).names for model in (Density("-y^2"), density("exp(-y^2)", x=(0, 1)))] == [
        ("y",),
        ("x", "y"),
    ]


def test_a_likelihood_with_sufficient_statistics_costs_the_same_for_any_number_of_rows():
    models = [
        Density("0", log_likelihood="gamma_lpdf(d, x, y)", data=table(d=range(1, rows))) for rows in (5, 5000)
    ]
    few, many = (compile_target(model).log_density.cost for model in models)
    assert few == many


def test_a_gap_in_the_data_is_named():
    with pytest.raises(InputError, match=r"Row 2 .* d"):
        compile_target(Density("0", log_likelihood="-(d-x)^2", data=table(d=[1, math.nan])))


def test_hills_write_their_mixture():
    turned = dragged(Hill(-30, 2, width=0.5), 1, -28, 4)
    assert hill_handles(turned)[1] == pytest.approx([-28, 4])
    alone = exact_reference(with_hills(Density(""), (turned,)))
    assert (alone.marginals[0].sd, alone.correlation) == pytest.approx((4.125**0.5, 3.875 / 4.125), rel=1e-3)
    pair = exact_reference(with_hills(Density(""), (turned, Hill(10, 6, 0.01, 0.02, weight=3))))
    assert [marginal.mean for marginal in pair.marginals] == pytest.approx([0, 5], abs=0.01)


def area(loop):
    return abs(loop[:-1, 0] @ loop[1:, 1] - loop[:-1, 1] @ loop[1:, 0]) / 2


def test_contours_hold_their_masses():
    for contour in picture(exact_reference(NORMAL)).contours:
        (loop,) = contour.loops
        assert -math.expm1(-area(loop) / (2 * math.pi * 1.2)) == pytest.approx(contour.mass, abs=0.002)


@pytest.mark.parametrize(
    ("model", "expected"), [(density("x^2+y^2<1"), math.pi), (density("1", (0, 2), (0, 3)), 6)]
)
def test_a_plateau_has_one_outline(model, expected):
    (contour,) = picture(exact_reference(model)).contours
    assert area(contour.loops[0]) == pytest.approx(expected, rel=0.02)


def test_layers_and_zoom():
    reference = exact_reference(BIOASSAY)
    assert np.all(picture(reference, layer="prior").shades == 1)
    assert picture(reference, layer="likelihood").shades == pytest.approx(picture(reference).shades)
    assert picture(exact_reference(density("x^2+y^2<1")), ((5, 6), (5, 6))).contours == ()
    x, height = curve(exact_reference(COIN), (0.5, 0.6)).T
    assert height == pytest.approx(1320 * x**7 * (1 - x) ** 3, rel=1e-5)
