"""Aboutness says what each site in a web archive is about."""

__version__ = "1.1.0"
