"""From a snapshot of the collection to a stored model and its measures."""
