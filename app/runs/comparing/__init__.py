"""Statistics of runs, and the matching of one run’s topics with another’s."""
