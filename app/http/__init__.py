"""What the pages and the API share: who is asking, limits, templates and kinds of answer."""
