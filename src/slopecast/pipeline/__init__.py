"""The study around the methods: its settings, its files and the notebook runner."""
