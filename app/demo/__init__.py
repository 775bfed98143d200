"""The sample collection: State of the Union messages, under 45 real subject headings."""
