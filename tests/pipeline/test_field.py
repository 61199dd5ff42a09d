import shutil
from pathlib import Path

from slopecast.commands import field
from slopecast.pipeline.study import Study
from slopecast.study.init import init


def test_the_field_study_has_the_same_stages_and_valid_public_sites(tmp_path, monkeypatch):
    home = Study(init(tmp_path / "home", code=True))
    shutil.copytree(Path(__file__).parents[2] / "src", home.root / "src")
    monkeypatch.setattr(field, "fetch", lambda name: Path(__file__))
    monkeypatch.delenv("SLOPECAST_DATA", raising=False)
    study = Study(field.prepare(home))
    assert study.stages == home.stages
    assert study.sites("comparison") == ["bazimen-zg111", "qili"]
    assert study.sites("classification") == ["qili", "cleveland-e2b", "stampa-block4a", "kabasan"]
    assert study.sites("slope") == ["stampa", "salmon-falls"]
    sites = study.settings.every_site.values()
    assert all((study.root / file).exists() for site in sites for file in site.files)

    (tmp_path / "bazimen").mkdir()
    (tmp_path / "bazimen/both_stations.csv").touch()
    monkeypatch.setenv("SLOPECAST_DATA", str(tmp_path))
    study = Study(field.prepare(home))
    assert "bazimen-zg110" in study.sites("comparison") and "bazimen" in study.sites("slope")


def test_plot_data_and_forecasts_stay_behind_and_credit_is_given(tmp_path):
    for name in (
        "README.md",
        "hill/metrics/record.json",
        "hill/plots/comparison.csv",
        "hill/forecasts/default.csv",
    ):
        path = tmp_path / "study" / "reports" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    field.publish(tmp_path / "study", Study(tmp_path))
    published = tmp_path / "reports" / "field"
    assert {path.name for path in published.rglob("*.*")} == {"README.md", "record.json"}
    assert "U.S. Geological Survey" in (published / "README.md").read_text()
