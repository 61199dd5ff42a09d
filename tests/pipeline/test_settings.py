import copy
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from slopecast.errors import SlopecastError
from slopecast.pipeline.settings import Settings

PARAMS = YAML(typ="safe").load(Path(__file__).parents[2] / "params.yaml")


def test_the_file_spells_out_every_default_of_the_functions():
    defaults = Settings(sites=PARAMS["sites"]).model_dump(mode="json")
    sections = [name for name in defaults if not name.endswith("sites")]
    assert {name: PARAMS[name] for name in sections} == {name: defaults[name] for name in sections}


def test_the_file_points_to_no_page_that_a_study_lacks():
    assert "docs/" not in (Path(__file__).parents[2] / "params.yaml").read_text()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("periodic.swarm.particle", 3, "periodic.swarm.particle: unknown setting"),
        ("perodic", {}, "perodic: unknown setting"),
        ("trend.alpha", 1.5, r"trend.alpha: .* less than or equal to 1 \(got 1.5\)"),
        ("decomposition.wavelet", "db0", "decomposition.wavelet: not one of"),
        ("classification.resnet.optimizer", "adma", "classification.resnet.optimizer: .*'adam'"),
        ("sites.zhongma-sim.window", 5, "sites.zhongma-sim.window: .* 19"),
        ("sites.zhongma-sim.train_until", None, "sites.zhongma-sim.train_until: needed"),
        ("sites.a$x", {"simulate": "zhongma"}, "cannot name a site"),
        ("comparison.models", ["forest.py"], "comparison.models.0: write models.FILE:FUNCTION"),
        ("outlook.model", "forest:my_model", "outlook.model: write models.FILE:FUNCTION"),
        ("forecast_sensitivity.variants", [{"name": "x", "changes": {"mode": 2}}], "mode: unknown"),
        ("decomposition.method", "emdd", "decomposition.method: choose from vmd, emd, ceemdan"),
        (
            "periodic.learner",
            "forest.py",
            "periodic.learner: .*sklearn.MODULE:CLASS, or write models",
        ),
        ("comparison.variants", [{"name": "x", "changes": {"perodic": {}}}], "perodic: unknown"),
        (
            "comparison.variants",
            [{"name": "x", "changes": {}}] * 2,
            "two variants have the name 'x'$",
        ),
        ("comparison.variants", [{"name": "x", "colour": "red", "changes": {}}], "as in '#882255'"),
        ("warning_sites", ["nowhere"], "warning_sites: 'nowhere' is not under"),
    ],
)
def test_a_faulty_setting_names_itself(key, value, message):
    params = section = copy.deepcopy(PARAMS)
    *path, last = key.split(".")
    for name in path:
        section = section[name]
    section[last] = value
    with pytest.raises(SlopecastError, match=message):
        Settings.checked(params)
