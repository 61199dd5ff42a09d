"""Bringing a study that another version made up to date, with all that is the user's kept."""
