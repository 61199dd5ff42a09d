"""The user's folder: making it, adding monitoring files to it, and upgrading it."""
