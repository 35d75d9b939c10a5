"""Align meetings: `overlaps` for tcp, and the rest for ORC, which shares turns among streams.

`moves` finds a good sharing, `prices` rules out most places, and `boxes` searches what is left.
`turn_lines` holds the turns for all three.
"""
