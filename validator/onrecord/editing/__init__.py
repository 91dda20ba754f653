"""New records and edits. Each is judged by the rules, then written whole or not at all."""
