"""Runs: a frozen snapshot, the sampler's work on it, and the topics that come out."""
