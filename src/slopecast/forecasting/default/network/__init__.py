"""The forecast of a small network that was trained on simulated slopes alone."""
