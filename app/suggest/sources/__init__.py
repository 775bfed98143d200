"""Each source of evidence is a module whose `features` gives numbers for the ranker to weigh."""
