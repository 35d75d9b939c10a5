import sys

from misheard.cli.main import main

sys.exit(main())
