"""How sure a forecast's interval is, for those who give intervals and those who score them."""

COVERAGE = 0.9
"""The share of readings that an interval should hold."""
