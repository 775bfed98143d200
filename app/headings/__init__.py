"""Subject headings: read from authority records, kept in a collection, searched and matched."""
