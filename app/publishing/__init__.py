"""A static web site for researchers, made of what the librarian has accepted and chosen to show."""
