"""The installation's authority file: whole vocabularies, from which collections take headings."""
