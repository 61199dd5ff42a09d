"""The report of the `outlook` stage: the level at the last reading, and the forecast."""
