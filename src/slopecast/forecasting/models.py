"""The registry of forecasting models. Each is imported when it is first asked for."""

from slopecast.errors import SlopecastError
from slopecast.forecasting.task import Model
from slopecast.registry import Entry, of_kind

MODELS = {
    "default": Entry("slopecast.forecasting.default.model:default", "default"),
    "des-pso-elm": Entry("slopecast.forecasting.paper.hybrid:DES_PSO_ELM", "hybrid"),
    "des-lssvm": Entry("slopecast.forecasting.paper.hybrid:DES_LSSVM", "hybrid"),
    "des-cnn-gru": Entry("slopecast.forecasting.paper.hybrid:DES_CNN_GRU", "hybrid"),
    "persistence": Entry("slopecast.forecasting.baselines:persistence", "baseline"),
    "drift": Entry("slopecast.forecasting.baselines:drift", "baseline"),
    "seasonal": Entry("slopecast.forecasting.baselines:seasonal", "baseline"),
    "auto-ets": Entry("slopecast.forecasting.peers:AUTO_ETS", "peer"),
    "chronos-2": Entry("slopecast.forecasting.peers:CHRONOS_2", "peer"),
    "timesfm-2.5": Entry("slopecast.forecasting.peers:TIMESFM", "peer"),
}
HYBRIDS = of_kind(MODELS, "hybrid")
BASELINES = of_kind(MODELS, "baseline")
PEERS = of_kind(MODELS, "peer")


def find_model(model: str | Model) -> Model:
    """The model of that name; a model stands for itself."""
    if callable(model):
        return model
    if model not in MODELS:
        raise SlopecastError(f"unknown model {model!r}; choose from {', '.join(MODELS)}")
    return MODELS[model].load()
