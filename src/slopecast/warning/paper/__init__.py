"""Paper 2: K-means states, grey relational screening and three classifying networks."""
