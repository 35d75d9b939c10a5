"""Search a recogniser's settings on some speakers, and confirm the gain on the others."""
