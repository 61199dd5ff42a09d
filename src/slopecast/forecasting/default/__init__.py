"""The default model: a network for frequent readings, and the yearly patterns for monthly ones."""
