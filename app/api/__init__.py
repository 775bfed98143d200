"""The JSON API and Annif's: one module a noun, with no domain logic."""
