"""The recognisers that misheard drives: one module a back end, behind one protocol."""
