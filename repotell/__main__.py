import sys

from repotell.desktop.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
