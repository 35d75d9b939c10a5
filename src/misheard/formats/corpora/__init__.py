"""Public corpora as they unpack, with splits, speakers and the paths of their audio."""
