import sys

from misheard.cli.main import run_process

sys.exit(run_process())
