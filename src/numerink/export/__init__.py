"""Trained networks, handed to runtimes without Python.

stages.py      a network as weighted layers with an activation between them, or a refusal
coding.py      how an input becomes bytes
quantising.py  from float weights to int8, with the proof that no sum overflows
integer.py     the integer network, which defines what the C must compute
c_source.py    that network as C, from templates/
c.py           the folder of C files
measuring.py   what quantising costs in accuracy
onnx.py        ONNX, which needs its extra and so is not imported here
text.py        #w and #b text
scikit.py      estimators that come in from scikit-learn
"""

from numerink.export.c import export_c
from numerink.export.integer import IntegerNet
from numerink.export.measuring import RegressionReport, Report
from numerink.export.quantising import quantise
from numerink.export.scikit import from_sklearn
from numerink.export.text import export_text

__all__ = [
    "IntegerNet",
    "RegressionReport",
    "Report",
    "export_c",
    "export_text",
    "from_sklearn",
    "quantise",
]
