"""Seals, keys, ballots, receipts and timestamps: what a stranger can check."""
