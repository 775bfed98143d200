"""Subject strings: a heading with its subdivisions, parsed, checked and coded as MARC has them."""
