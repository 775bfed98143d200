"""The ways of looking at one finished run."""
