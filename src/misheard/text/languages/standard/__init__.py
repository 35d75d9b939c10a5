"""The languages that have no code of their own, only CLDR's words and a small data file."""
