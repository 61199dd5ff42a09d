"""The default method: the motion estimator gives the levels, and plain rules check them."""
