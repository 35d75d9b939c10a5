"""Files that place speech in a recording: turns, words and subtitles."""
