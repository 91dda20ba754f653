"""Runs the rules over a ledger, a change or a history."""
