"""All that is known about the platforms, each in a folder of its own."""

from politicit.platforms.codabench import CODABENCH
from politicit.platforms.codalab import CODALAB

PLATFORMS = (CODABENCH, CODALAB)
