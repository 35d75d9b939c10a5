"""Results as people and programs read them. Nothing is computed here."""
