"""Pages that stand in a site's place: soft 404s, parked domains, spam, and a new owner's pages."""
