"""Models by test sets by conditions, as one table."""
