"""The formats other than MARC. Each is written from the same entries."""
