"""Readers that turn each format of authority file or heading list into `HeadingRecord`s."""
