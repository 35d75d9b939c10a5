"""Files in, `Transcripts` out. One module a format."""
