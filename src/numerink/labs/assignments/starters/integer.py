"""Assignment: a network of two layers, in whole numbers.

An input vector passes through a linear layer, ReLU and a second linear layer, which gives a score
for each class. The class with the highest score is the answer. A layer has at most 50 inputs and
50 neurons, and every number that is read lies between -100 and 100.

Write the bodies of the first four functions, with plain lists and no libraries. Each is worth a
mark, and so is the program as a whole. Try it, and check it, with:

    python integer.py < input.txt
    numerink check integer integer.py

The first should print what expected_output.txt holds.
"""


def dot(a, b):
    """Return the sum of the products a[i] * b[i] of two equally long lists.

    dot([1, 2, 3], [4, 5, 6]) is 32.
    """


def linear(x, W, b):
    """Return a list with, for each row W[i], its dot product with x plus the bias b[i].

    linear([2, 3], [[1, 4], [2, -1]], [5, 2]) is [19, 3].
    """


def relu(x):
    """Return the list x with 0 in place of each negative number.

    relu([-3, 5, 0, -7, 2]) is [0, 5, 0, 0, 2].
    """


def argmax(x):
    """Return the index of the largest number in x. If several are largest, take the first.

    argmax([7, 20, -3, 15]) is 1, and so is argmax([10, 20, 20, 5]).
    """


# The rest is given.


def neural_network(x, W1, b1, W2, b2):
    """Return the class with the highest score."""
    hidden = relu(linear(x, W1, b1))
    return argmax(linear(hidden, W2, b2))


def read_row():
    return [int(word) for word in input().split()]


def main():
    """Read the three sizes, W1, b1, W2, b2, a count, and so many vectors to classify."""
    _, hidden, classes = read_row()
    W1, b1 = [read_row() for _ in range(hidden)], read_row()
    W2, b2 = [read_row() for _ in range(classes)], read_row()
    for _ in range(int(input())):
        print(neural_network(read_row(), W1, b1, W2, b2))


if __name__ == "__main__":
    main()
