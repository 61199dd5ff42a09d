"""A slope at one time, or over a period: as words, JSON, a table and a page."""
