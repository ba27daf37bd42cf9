#!/usr/bin/env python
"""The same program as the installed `kxsite` script."""

from kxsite.cli import main

if __name__ == "__main__":
    main()
