#!/usr/bin/env python3
"""The same as the `xmlsearch` command."""

from xmlsearch.cli import main

if __name__ == "__main__":
    main()
