"""From results to figures, tables and sentences."""
