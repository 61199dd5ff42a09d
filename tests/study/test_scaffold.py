import subprocess
import tomllib
from pathlib import Path

import pytest

from slopecast import SlopecastError
from slopecast.pipeline.study import Study
from slopecast.pipeline.template import STUDY_FILES
from slopecast.study.init import init

ROOT = Path(__file__).parents[2]


def test_a_study_is_committed_and_depends_on_no_source(tmp_path, monkeypatch):
    for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"):  # a user whom git does not know
        monkeypatch.setenv(name, str(tmp_path / "none"))
    folder = init(tmp_path / "my slope")
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=folder) == b""
    assert subprocess.check_output(["git", "config", "user.email"], cwd=folder).strip()
    assert "src/" not in (folder / "dvc.yaml").read_text()
    assert Study(folder).stages.keys() == Study(ROOT).stages.keys()
    assert Study(folder).sites("record") == Study(ROOT).sites("record")


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(SlopecastError, match="never overwrites"):
        init(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("params.yaml", "mine")
    ]
    with pytest.raises(SlopecastError, match="cannot be written"):
        init(tmp_path / "params.yaml")


def test_the_wheel_packs_what_a_study_needs():
    hatch = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]
    packed = hatch["build"]["targets"]["wheel"]["force-include"]
    names = [name.removesuffix("/*.ipynb") for name in STUDY_FILES]
    assert packed == {name: f"slopecast/pipeline/study_files/{name}" for name in names}
