from job import measure, scaled
from sklearn.neural_network import MLPClassifier


def prepare(job, images, labels):
    x = scaled(images).reshape(len(images), -1)
    net = MLPClassifier(
        job.widths[1:-1],
        solver="sgd",
        alpha=0,
        batch_size=job.batch_size,
        learning_rate_init=job.learning_rate,
        nesterovs_momentum=False,
        random_state=0,
    )

    def epoch():
        net.partial_fit(x, labels, classes=range(10))
        return lambda images: net.predict_proba(scaled(images).reshape(len(images), -1))

    return epoch


measure(prepare)
