"""One station's readings: `Record`, with `io` to read files and `clean` to repair them."""
