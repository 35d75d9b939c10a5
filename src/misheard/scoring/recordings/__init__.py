"""Score whole recordings: pair them, and cut what was heard by time or by alignment."""
