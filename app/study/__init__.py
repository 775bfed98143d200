"""Studies: people do a task on a run's topics or on headings, and their answers are scored."""
