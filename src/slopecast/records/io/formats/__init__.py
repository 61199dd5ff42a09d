"""Formats whose makers fix what the file itself does not say. One module for each."""
