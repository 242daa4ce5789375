"""How good a classifier is, and where to cut its scores.

>>> import cutline
>>> cutline.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], cost_ratio=10).auroc
0.75
"""

from cutline._accumulator import Accumulator
from cutline._client import Client, Run
from cutline._core import VERSION
from cutline._error import Error
from cutline._evaluate import compare, evaluate
from cutline._report import Plot, Report, Section
from cutline._scorer import Scorer, scorer

__version__ = VERSION
__all__ = [
    "Accumulator",
    "Client",
    "Error",
    "Plot",
    "Report",
    "Run",
    "Scorer",
    "Section",
    "compare",
    "evaluate",
    "scorer",
]

# Tracebacks and pickles then hold the public names, which stay when modules are rearranged.
for _name in __all__:
    globals()[_name].__module__ = __name__
