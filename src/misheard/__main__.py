import sys

from misheard.cli.main import program

sys.exit(program())
