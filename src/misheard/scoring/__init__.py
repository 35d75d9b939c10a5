"""Pairing, scores, alignments and signatures."""
