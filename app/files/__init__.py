"""Users' files in and out: opening, decoding, tables, and the report of an import."""
