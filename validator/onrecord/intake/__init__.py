"""The door for issue forms: it turns an issue's fields into requests, and asks GitHub nothing."""
