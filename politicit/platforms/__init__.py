"""All that is known about Codabench and CodaLab, each in a folder of its own.

Start with `platform.py`, which lists what the toolkit needs of a platform. The modules beside it
hold what the two have in common.
"""

from politicit.platforms.codabench import CODABENCH
from politicit.platforms.codalab import CODALAB

PLATFORMS = (CODABENCH, CODALAB)
