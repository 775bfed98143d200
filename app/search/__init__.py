"""Finding sites by their words, their meaning and what is known of them."""
