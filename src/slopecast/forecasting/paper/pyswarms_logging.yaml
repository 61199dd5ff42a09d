# Leaves logging as the program has set it.
version: 1
incremental: true
