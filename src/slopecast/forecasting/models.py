"""The registry of forecasting models. Each is imported when it is first asked for."""

from pkgutil import resolve_name

from slopecast.errors import SlopecastError
from slopecast.forecasting.task import Model

MODELS = {
    "default": "slopecast.forecasting.default.model:default",
    "des-pso-elm": "slopecast.forecasting.paper.elm:DES_PSO_ELM",
    "des-lssvm": "slopecast.forecasting.paper.lssvm:DES_LSSVM",
    "des-cnn-gru": "slopecast.forecasting.paper.cnn_gru:DES_CNN_GRU",
    "persistence": "slopecast.forecasting.baselines:persistence",
    "drift": "slopecast.forecasting.baselines:drift",
    "seasonal": "slopecast.forecasting.baselines:seasonal",
    "auto-ets": "slopecast.forecasting.peers:AUTO_ETS",
    "chronos-2": "slopecast.forecasting.peers:CHRONOS_2",
}
BASELINES = ("persistence", "drift", "seasonal")
PEERS = ("auto-ets", "chronos-2")


def find_model(model: str | Model) -> Model:
    """The model of that name; a model stands for itself."""
    if callable(model):
        return model
    if model not in MODELS:
        raise SlopecastError(f"unknown model {model!r}; choose from {', '.join(MODELS)}")
    return resolve_name(MODELS[model])
