"""The study around the methods: settings, the notebook runner and the commands."""
