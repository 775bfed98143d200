"""The method, as arrays in and arrays out. `docs/suggestions.md` explains it.

`clues` ranks headings from their own words, and `learning` corrects that from decisions.
"""
