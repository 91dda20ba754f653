"""Pure arithmetic over records. A figure that is not known is None, never zero."""
