"""The product's one link from topics to headings, and what else says what a topic is about."""
