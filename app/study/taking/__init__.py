"""Participants, their sittings, and their answers in the browser or on paper."""
