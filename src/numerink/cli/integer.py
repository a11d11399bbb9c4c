import sys

from numerink.basics.integer import answer


def integer() -> None:
    """Run a two-layer integer network from standard input, and print a class for each vector."""
    for predicted in answer(sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")):
        print(predicted)
