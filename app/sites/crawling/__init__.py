"""A small, polite crawler for sites that have a seed and no archive yet."""
