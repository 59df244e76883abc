"""The same as `politicit bundle`."""

import sys

from politicit.cli.main import run_command

if __name__ == "__main__":
    sys.exit(run_command("bundle", sys.argv[1:]))
