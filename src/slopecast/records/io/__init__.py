"""From a file or frame to one station's dated numbers. Nothing here judges a reading."""
