"""From a `Record` to displacement forecasts: paper 1, the default model, baselines."""
