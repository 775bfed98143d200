"""What librarians have said of the topics of a line of runs."""
