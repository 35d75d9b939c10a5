"""Texts with more than one right answer: NIST's marks and global mappings."""
