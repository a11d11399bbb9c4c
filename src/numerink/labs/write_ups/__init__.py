"""Each lab's figures and findings. Whatever they say of a run is computed from its results."""

from numerink.labs.write_ups import distances, momentum, perceptron, primes, regression, xor

__all__ = ["distances", "momentum", "perceptron", "primes", "regression", "xor"]
