"""The sites of a collection: how they come in, how their text is cleaned, and what is modelled."""
