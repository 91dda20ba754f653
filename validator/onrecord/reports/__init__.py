"""Findings, bets and scores as text for people and for programs."""
