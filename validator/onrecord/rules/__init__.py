"""A module for each promise. `catalogue` gathers their rules."""
