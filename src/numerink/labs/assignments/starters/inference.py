"""Assignment: make a trained network name a handwritten digit.

A picture is 28 by 28 pixels, each 0 for paper or 1 for ink. The network turns those 784 numbers
into ten scores, one for each digit, and the highest score is its answer. It has been trained
already; you write what runs it, with plain lists and no libraries.

Write the body of each function, from the top down, as each builds on those before it. Check your
work at any time with:

    numerink check inference inference.py

Beside this file:

    example_weights_biases.txt    a 2-2-2 network, small enough to follow on paper
    weights_biases.txt            a 784-16-16-10 network for digits
    image.txt                     a handwritten 4
"""


def linear(x, w, b):
    """Return one neuron's output: each input times its weight, all added up, plus the bias b.

    linear([1.0, 3.5], [3.8, 1.5], -1.7) is 7.35, give or take a rounding error. (1 mark)
    """


def linear_layer(x, w, b):
    """Return a list with the output of each neuron in a layer. They all take the inputs x.

    Neuron i has the weights w[i] and the bias b[i]. There may be more neurons than inputs, or
    fewer.

    linear_layer([1.0, 3.5], [[3.8, 1.5], [-1.2, 1.1]], [-1.7, 2.5]) is [7.35, 5.15]. (1 mark)
    """


def inner_layer(x, w, b):
    """Return the same as linear_layer, but with 0 in place of each negative output (ReLU).

    inner_layer([1, 0], [[2.1, -3.1], [-0.7, 4.1]], [-1.1, 4.2]) is [1.0, 3.5]. (1 mark)
    """


def inference(x, w, b):
    """Return the scores of a network of two or more layers, where layer i has w[i] and b[i].

    The first layer takes x, and each later one takes the outputs of the one before. The last is
    a linear layer, and all others are inner layers.

    For the example network, inference([1, 0], w, b) is [7.35, 5.15]. (2 marks)
    """


def read_weights_biases(filename):
    """Return the pair (w, b) that inference needs, from a file like example_weights_biases.txt.

    Each layer is a line "#w", a line of weights for each neuron, a line "#b", and one line of
    biases. Commas part the numbers. The example file gives

        w = [[[2.1, -3.1], [-0.7, 4.1]], [[3.8, 1.5], [-1.2, 1.1]]]
        b = [[-1.1, 4.2], [-1.7, 2.5]]

    (2 marks)
    """


def read_image(filename):
    """Return the 784 pixels of a file like image.txt as one list of numbers, row after row.

    The file has 28 lines of 28 characters, each 0 or 1. (1 mark)
    """


def argmax(x):
    """Return the index of the largest number in x. If several are largest, take the first.

    argmax([1.3, -1.52, 3.9, 0.1, 3.9]) is 2. (1 mark)
    """


def predict_number(image_file_name, weights_biases_file_name):
    """Return the digit that the network in one file sees in the picture in the other. (1 mark)"""


if __name__ == "__main__":
    print("The network sees a", predict_number("image.txt", "weights_biases.txt"))
