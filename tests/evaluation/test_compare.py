"""`compare` and its test of significance, against known answers and other implementations."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from slopecast import SlopecastError, backtest, compare
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.evaluation.significance import (
    against_first,
    between_seeds,
    holm,
    sign_flip,
    time_blocks,
)

RECORD = reservoir_slope()
RNG = np.random.default_rng(0)


def plain(model="persistence", months=15, horizon=1):
    return backtest(RECORD, RECORD.time[-1 - months], horizon, model=model)


def perfect(rows):
    return rows.assign(forecast_mm=rows["observed_mm"])


def erring(errors, lead=1):
    """A frame made by hand, of daily forecasts that miss by these errors."""
    origin = pd.date_range("2020", periods=len(errors))
    times = {"origin": origin, "time": origin + pd.Timedelta(days=lead), "lead": lead}
    read = 100.0 + np.arange(len(errors))
    return pd.DataFrame(times | {"observed_mm": read, "forecast_mm": read + errors})


def overlapping(rng, count, lead):
    """Heavy-tailed errors of forecasts that share all but one of their `lead` surprises."""
    return np.convolve(rng.standard_t(2.5, count + lead - 1), np.ones(lead), "valid")


@pytest.mark.parametrize(
    ("count", "lead"), [(15, 1), (36, 1), (18, 3), (36, 3), (36, 6), (72, 3), (150, 7), (500, 7)]
)
def test_true_nulls_are_rejected_3_to_7_times_in_100(count, lead):
    rng, origins = np.random.default_rng(1), pd.Series(range(count))
    blocks = time_blocks(origins, origins + lead)
    gains = (
        np.abs(overlapping(rng, count, lead)) - np.abs(overlapping(rng, count, lead))
        for _ in range(1500)
    )
    assert 0.03 < np.mean([sign_flip(np.bincount(blocks, gain)) < 0.05 for gain in gains]) < 0.07


def test_a_perfect_forecast_of_15_months_wins_even_among_rivals():
    rivals = {name: plain(name) for name in ("persistence", "drift", "seasonal", "default")}
    table = compare({"perfect": perfect(plain())} | rivals)
    assert table["targets"].eq(15).all() and table["p_value"].iloc[1:].lt(0.01).all()
    assert set(table["verdict"].dropna()) == {"loses to perfect"}
    assert compare({"still": plain(), "x": perfect(plain())}).loc["x", "verdict"] == "beats still"


@pytest.mark.parametrize(("months", "lead", "rivals"), [(57, 3, 2), (27, 3, 8), (18, 3, 1)])
def test_a_perfect_forecast_wins_on_as_few_separate_forecasts_as_the_manual_says(
    months, lead, rivals
):
    rows = erring(1 + RNG.random(months), lead)
    table = compare({"perfect": perfect(rows)} | dict.fromkeys(range(rivals), rows))
    assert set(table["verdict"].dropna()) == {"loses to perfect"}


def test_a_daily_station_takes_no_power_from_a_monthly_one():
    monthly, daily = plain(months=36), erring(1 + RNG.random(200))
    daily["origin_mm"] = 0.0
    pooled = {"monthly": monthly, "daily": daily}
    table = compare({"still": pooled, "perfect": {x: perfect(pooled[x]) for x in pooled}})
    assert table.loc["perfect", "p_value"] < 0.005


def test_a_model_that_skips_its_hard_targets_is_seen_to():
    rows = plain("drift", 36)
    easy = (rows["forecast_mm"] - rows["observed_mm"]).abs() < 5
    picky = rows.assign(forecast_mm=rows["forecast_mm"].where(easy))
    table = compare({"drift": rows.convert_dtypes(), "picky": picky})
    assert table["skipped"].tolist() == [0, 36 - easy.sum()] and easy.sum() < 36
    assert compare({"a": rows, "b": picky}, by="lead")["skipped"].sum() == 36 - easy.sum()


def test_a_real_gain_is_found_most_of_the_time():
    rng, blocks = np.random.default_rng(2), time_blocks(*[pd.Series(range(36))] * 2)
    gains = (np.abs(rng.standard_t(3, (2, 36))).T @ [1, -0.5] for _ in range(200))
    assert np.mean([sign_flip(np.bincount(blocks, gain)) < 0.05 for gain in gains]) > 0.6


@pytest.mark.parametrize(("months", "horizon", "models"), [(5, 1, 1), (15, 3, 1), (7, 1, 4)])
def test_a_span_too_short_for_any_win_is_said_to_be(months, horizon, models):
    rows = plain(months=months, horizon=horizon)
    table = compare({"still": rows} | {f"perfect {n}": perfect(rows) for n in range(models)})
    assert set(table["verdict"].dropna()) == {"the span is too short for any model to win"}


def test_the_parts_of_the_test_agree_with_scipy_and_statsmodels():
    gains, first, second = RNG.normal(0.4, 1, 11), RNG.normal(size=5), RNG.normal(1, 2, 3)
    flipped = stats.permutation_test([gains], np.sum, permutation_type="samples")
    assert sign_flip(gains) == pytest.approx(flipped.pvalue)
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert between_seeds(first, second) == pytest.approx(welch.pvalue)
    assert between_seeds(first, np.ones(1)) == pytest.approx(stats.ttest_1samp(first, 1).pvalue)
    p_values = RNG.uniform(0, 0.3, 7)
    np.testing.assert_allclose(holm(p_values), multipletests(p_values, method="holm")[1])


def test_many_equal_models_seldom_give_any_false_win():
    rng, blocks = np.random.default_rng(3), np.arange(36) // 3
    losses = ({n: np.abs(rng.standard_t(3, (1, 36))) for n in range(9)} for _ in range(300))
    assert np.mean([against_first(x, blocks)["p_value"].min() < 0.05 for x in losses]) < 0.07


def test_the_luck_of_the_seeds_is_no_win():
    size = np.abs(RNG.normal(size=300))
    lucky, steady = [erring(x * size) for x in (0.5, 0.9, 1.2)], erring(size)
    assert compare({"steady": steady, "one": lucky[0]}).loc["one", "p_value"] < 0.001
    assert compare({"steady": steady, "all": lucky}).loc["all", "p_value"] > 0.3


def test_stations_that_share_their_weather_are_no_further_evidence():
    first, second = erring(RNG.normal(size=24)), erring(RNG.normal(0, 1.3, 24))
    alone = compare({"a": first, "b": second})
    copies = compare({"a": dict.fromkeys("xyz", first), "b": dict.fromkeys("xyz", second)})
    assert copies["targets"].tolist() == [72, 72]
    pd.testing.assert_frame_equal(copies.drop(columns="targets"), alone.drop(columns="targets"))


def test_stations_with_errors_of_their_own_add_power():
    rng = np.random.default_rng(4)
    runs = {x: {n: erring(rng.normal(0, x, 15)) for n in range(12)} for x in (1.0, 1.5)}
    assert compare(runs)["p_value"].iloc[1] < 0.01
    assert compare({x: stations[0] for x, stations in runs.items()})["p_value"].iloc[1] > 0.05


def test_the_scores_by_lead_agree_with_scikit_learn():
    runs = {name: plain(name, 36, 3) for name in ("persistence", "drift")}
    found = compare(runs, by="lead").loc[("drift", 2)]
    still, rows = (each.dropna(subset="observed_mm").query("lead == 2") for each in runs.values())
    pair = rows["observed_mm"], rows["forecast_mm"]
    rmse = metrics.root_mean_squared_error
    expected = {
        "rmse_mm": rmse(*pair),
        "mae_mm": metrics.mean_absolute_error(*pair),
        "mape_percent": 100 * metrics.mean_absolute_percentage_error(*pair),
        "r2": metrics.r2_score(*pair),
        "skill": 1 - rmse(*pair) / rmse(still["observed_mm"], still["forecast_mm"]),
    }
    assert found[list(expected)].to_dict() == pytest.approx(expected)
    assert all(found[f"{x}_lower"] < found[x] < found[f"{x}_upper"] for x in expected)


def test_the_intervals_hold_the_true_error_about_19_times_in_20():
    rng = np.random.default_rng(5)
    rows = pd.concat(compare({"a": erring(rng.normal(size=36))}) for _ in range(120))
    for name, truth in (("rmse_mm", 1), ("mae_mm", np.sqrt(2 / np.pi))):
        assert 0.88 < ((rows[f"{name}_lower"] < truth) & (truth < rows[f"{name}_upper"])).mean() < 1


@pytest.mark.filterwarnings("error")
def test_twins_and_rows_in_another_order_do_not_differ():
    rows = plain("drift", 30, 2)
    twin = rows.assign(forecast_mm=rows["forecast_mm"] + 1e-11).sample(frac=1, random_state=0)
    assert compare({"a": rows, "b": twin}).loc["b", "p_value"] == 1
    assert compare({"a": rows.head(1), "b": rows.head(1)})["targets"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("backtests", "message"),
    [
        ([plain()], "compare takes backtests by name"),
        ({"a": {"x": plain(), "y": plain()}, "b": {"x": plain()}}, "b lacks a station"),
        ({"a": {"x": [plain()] * 2, "y": [plain()]}}, "a lacks a station, or some of its seeds"),
        ({"a": erring(np.ones(9)).assign(station="x")}, "joined from several stations"),
        ({"a": "file.csv"}, "a is no frame from `backtest`"),
        ({"a": pd.concat([plain()] * 2)}, "a has several forecasts for one origin and lead"),
        ({"a": [erring(np.ones(9)), erring(np.ones(9)).assign(observed_mm=0)]}, "by station"),
        ({"a": plain(), "b": erring(np.ones(9)).assign(lead=2)}, "no reading against which"),
    ],
)
def test_a_mistake_gets_one_line(backtests, message):
    with pytest.raises(SlopecastError, match=message):
        compare(backtests)


def test_a_backtest_keeps_its_origins_readings_through_a_selection_and_a_file(tmp_path):
    plain("drift", 30, 3).query("lead == 3").iloc[::4].to_parquet(tmp_path / "rows.parquet")
    rows = pd.read_parquet(tmp_path / "rows.parquet").dropna()
    moved = rows["observed_mm"].to_numpy() - RECORD.displacement[rows["origin"]].to_numpy()
    skill = 1 - np.linalg.norm(rows["forecast_mm"] - rows["observed_mm"]) / np.linalg.norm(moved)
    assert compare({"drift": rows})["skill"].item() == pytest.approx(skill)
