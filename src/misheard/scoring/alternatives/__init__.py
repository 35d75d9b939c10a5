"""Score texts that offer more than one right answer: choices, optional words and fragments."""
