"""What a record says of a site besides its subjects: OCLC's elements for web archives."""
