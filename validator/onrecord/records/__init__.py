"""Typed records, and the files, commits and changes that they are read from."""
