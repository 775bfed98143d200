"""The vocabularies that come with the program, and searches over any vocabulary by meaning."""
