"""Topics for the sites that are not in their collection's language."""
