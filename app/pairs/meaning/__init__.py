"""Words that belong to a heading by meaning, and words of its record that mean something else."""
