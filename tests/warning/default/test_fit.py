from itertools import pairwise

import numpy as np
import pytest

from slopecast.warning.default.fit import steady_fit


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_a_search_over_every_step(seed):
    rng = np.random.default_rng(seed)
    t = np.r_[np.sort(rng.choice(23, 17, replace=False)), 23]
    x = 0.3 * t + rng.normal(size=18) + seed * (t > rng.integers(23))
    values = np.full(24, np.nan)
    values[t] = x

    def solve(*columns):
        design = np.column_stack([*columns, np.ones(18)])
        coefficients, (residual,), *_ = np.linalg.lstsq(design, x)
        return residual, coefficients[0], np.linalg.inv(design.T @ design)[0, 0] ** -0.5

    def explained(column):
        return 18 * x.var() - solve(column)[0]

    merits = [explained(t >= b) * (1 + (b - a - 1) / 24) for a, b in pairwise(t)]
    columns = (t, t > t[np.argmax(merits)]) if max(merits) > explained(t) else (t,)
    residual, slope, leverage = solve(*columns)
    expected = slope, leverage, np.sqrt(residual / (17 - len(columns)))
    assert [part[-1] for part in steady_fit(values, 24)] == pytest.approx(expected)
