"""From monitoring files to a `Record`: read, clean, simulate, download."""
