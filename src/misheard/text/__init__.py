"""Normalising and tokenising."""
