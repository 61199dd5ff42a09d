"""From a station's dated numbers to a `Record`: direction, restarts, offsets and the grid."""
