"""Turns text into terms, the same way for sites, headings and whatever a librarian types.

A *key* is a word's dictionary form, or several joined by spaces. A *term* is what a person reads:
for a word that is its key, and for a phrase its spelling ("human rights", keyed "human right").
"""

VERSION = 3
"""Raise this whenever the same text would give other keys, so that stored tokens are remade."""
