"""The command line. Modules import the domain inside their functions, so help comes at once."""
