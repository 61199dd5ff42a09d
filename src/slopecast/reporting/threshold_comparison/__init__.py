"""The report of the `threshold_comparison` stage: every warning method, scored by events."""
