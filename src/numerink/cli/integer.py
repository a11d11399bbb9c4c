"""The command that runs the integer network."""

import sys


def integer() -> None:
    """Run a two-layer integer network from standard input, and print a class for each vector."""
    from numerink.basics.integer import answer
    from numerink.files.text import decoded

    for predicted in answer("\n".join(decoded(sys.stdin.buffer, "standard input"))):
        print(predicted)
