"""Align texts that offer choices: `search` crosses the `table` of two `graph`s at `costs`."""
