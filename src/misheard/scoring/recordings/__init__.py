"""Score whole recordings: share what was heard among the reference's turns."""
