"""Random slopes, instruments and schedules: what the motion estimator is trained on.

The ranges here are deliberately wide. They describe what may be met, and are fitted to no record.
"""
