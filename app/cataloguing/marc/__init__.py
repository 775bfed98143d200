"""MARC 21 bibliographic records of sites: subject fields, whole records, and their three forms."""
