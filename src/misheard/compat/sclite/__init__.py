"""NIST's sclite: its tokens, its pairing of the inputs, and four of its reports."""
