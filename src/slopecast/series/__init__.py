"""Calculations on a time series that several methods need, each written once."""
