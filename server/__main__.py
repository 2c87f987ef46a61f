"""`python -m limner.server` is the `limner` command."""

import sys

from limner.server.cli import main

if __name__ == "__main__":
    sys.exit(main())
