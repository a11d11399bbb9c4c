"""Compiled twins of the engine's hot paths. The NumPy layers define what they must compute.

simd.py         sixteen floats as one value, which Numba keeps in vector registers
gemm.py         the one matrix product behind every dense and convolutional pass
sparse.py       a dense layer that skips the blank paper
convolution.py  convolutions from that product, in half the multiplications
block.py        convolution, batch norm, ReLU and pooling, fused
update.py       the optimisers
cores.py        sharing a kernel's work among threads
twins.py        layers that train with those kernels
inference.py    layers that only predict, for nn/frozen.py
dense_run.py    many batches in one call, for networks so small that Python would dominate
"""

from numerink.nn.kernels.steppers import compiled_stepper
from numerink.nn.kernels.twins import compiled_twin

__all__ = ["compiled_stepper", "compiled_twin"]
