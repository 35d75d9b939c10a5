"""Why errors happen, and whether a change helped."""
