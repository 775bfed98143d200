"""What every front offers unless told otherwise. It imports nothing, so commands start quickly."""

PRESET = "recommended"
ITERATIONS = 200  # as in Xie and Passonneau's runs
MORE_ITERATIONS = 100
PERCENT = 5  # of a site, from which a topic counts as assigned to it
THRESHOLD = PERCENT / 100
