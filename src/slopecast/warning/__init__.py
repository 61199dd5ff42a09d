"""From a `Record` to warning levels: paper 2, the default method, threshold rules."""
