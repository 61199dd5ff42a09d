"""Records to work on: the simulated stand-ins for the papers' sites, and the public records."""
