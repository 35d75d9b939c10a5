"""Mend near misses of a list of terms: find them by sound, judge them, and apply the changes."""
