"""Scores with intervals, agreement, and sentences on what they show."""
