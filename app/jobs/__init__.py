"""Long work: its row, its progress, its queue."""
