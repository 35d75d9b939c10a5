"""Judge each difference between the two sides once: whether it is an error, why, and how grave."""
