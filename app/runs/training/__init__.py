"""From the request for a run to its stored model and measures."""
