"""Watching slopes of several stations: their levels, action plans, periods and changes."""
