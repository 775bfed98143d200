import numpy as np
import pytest
from scipy import optimize, special

from app.cataloguing.scoring.regression import KernelRidge, fit_logistic


@pytest.mark.parametrize("start", [(0, 0, 0), (40, -40, 40)])
def test_it_finds_what_a_general_optimiser_finds_from_near_or_far(start):
    draw = np.random.default_rng(0)
    table, counts = draw.normal(size=(200, 3)), draw.integers(1, 4, 200)
    truth = draw.random(200) < special.expit(table @ [2, -1, 0])
    start, firmness = np.array(start, float), np.array([0.01, 0.1, 0.2])

    def loss(weights):
        likelihood = special.log_expit(np.where(truth, 1, -1) * (table @ weights))
        return firmness @ (weights - start) ** 2 / 2 - counts @ likelihood

    found = fit_logistic(table, truth, counts, start, firmness)
    assert found == pytest.approx(optimize.minimize(loss, np.zeros(3)).x, abs=0.005)


def test_with_no_rows_the_prior_stands():
    nothing, start = np.zeros(0), np.array([1.0, -2.0])
    assert list(fit_logistic(np.zeros((0, 2)), nothing, nothing, start, np.ones(2))) == [1, -2]


def test_the_ridges_shortcut_equals_really_leaving_each_site_out():
    draw = np.random.default_rng(0)
    traits, accepted = draw.normal(size=(9, 4)), (draw.random((9, 3)) < 0.4).astype(float)
    alike = traits @ traits.T
    for site, shortcut in enumerate(KernelRidge(alike, accepted).left_out):
        others = np.delete(np.arange(9), site)
        refitted = KernelRidge(alike[np.ix_(others, others)], accepted[others])
        assert shortcut == pytest.approx(refitted(alike[site, others]), abs=1e-5)
