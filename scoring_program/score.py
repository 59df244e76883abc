"""The scoring program. In a bundle the library lies beside it; in a checkout, one folder up."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE if (HERE / "politicit").is_dir() else HERE.parent

if __name__ == "__main__":
    sys.path.insert(0, str(HOME))
    from politicit.cli.main import run_command

    sys.exit(run_command("score", sys.argv[1:], HOME / "competition.yaml"))
