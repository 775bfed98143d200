"""User studies: people match topics to sites, and their choices are scored against a run's."""
