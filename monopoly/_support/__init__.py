"""Plumbing that knows nothing of chains or of Monopoly."""
