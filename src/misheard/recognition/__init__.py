"""From audio to text: running recognisers, under conditions, and tuning their settings."""
