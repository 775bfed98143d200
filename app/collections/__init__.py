"""A collection: the sites, headings, runs and studies that belong together."""
