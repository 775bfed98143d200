"""What a collection covers, how that has changed, and where it is thin."""
