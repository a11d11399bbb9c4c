"""One scikit-learn MLP as C from numerink and from emlearn: accuracy, size and speed.

    python benchmarks/embedded.py --peers PYTHON_WITH_EMLEARN [--data mnist] [--hidden 16 16]

Speed is this computer's; sizes are for a Cortex-M4 with its floating-point unit. Needs gcc,
gcc-arm-none-eabi and, for emlearn's headers and exponential, libnewlib-arm-none-eabi.
"""

import argparse
import pickle
import subprocess
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from numerink.export import export_c, from_sklearn
from numerink.files.datasets import load_data

LEVELS = "-O2", "-O3"
CORTEX_M4 = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os"
ONLY_WHAT_IS_CALLED = "-nostartfiles -ffunction-sections -fdata-sections -Wl,--gc-sections"

WITH_EMLEARN = """
import pickle, sys, emlearn
emlearn.convert(pickle.load(sys.stdin.buffer), method="loadable").save("net", "net.h")
print(emlearn.includedir)
"""
# Each contender gets its input ready in its own type, so that no conversion is timed.
OURS = """
#include "model.c"
typedef uint8_t value;
int classify(const value *x) { int32_t scores[MODEL_CLASSES]; return model_predict(x, scores); }
"""
THEIRS = """
#include "net.h"
typedef float value;
int classify(const value *x) { return net_predict(x, 784); }
"""
TIMER = """
#include <stdio.h>
#include <time.h>
#include "contender.c"
int main(void) {
    static value inputs[COUNT][784];
    static int classes[COUNT];
    if (fread(inputs, sizeof *inputs, COUNT, fopen("inputs", "rb")) != COUNT) return 1;
    int (*volatile call)(const value *) = classify;
    clock_t start = clock();
    for (int i = 0; i < COUNT; i++) classes[i] = call(inputs[i]);
    printf("%f", 1e6 * (clock() - start) / CLOCKS_PER_SEC / COUNT);
    for (int i = 0; i < COUNT; i++) printf(" %d", classes[i]);
}
"""


@dataclass(frozen=True)
class Contender:
    name: str
    folder: Path
    inputs: np.ndarray
    headers: str = "."
    stack_bytes: int = 0
    """Its buffers on the stack, which the linker does not see."""

    def run(self, command: str) -> str:
        return subprocess.check_output(command.split(), cwd=self.folder, text=True)

    def compile(self, command: str) -> None:
        subprocess.run([*command.split(), "-I", self.headers], cwd=self.folder, check=True)

    def sizes(self) -> tuple[int, int]:
        """Return the flash, and the RAM with one input but without call frames."""
        flags = f"{CORTEX_M4} {ONLY_WHAT_IS_CALLED}"
        self.compile(f"arm-none-eabi-gcc {flags} contender.c -e classify -lm -o firmware")
        text, data, bss = map(int, self.run("arm-none-eabi-size firmware").split()[6:9])
        return text + data, data + bss + self.stack_bytes + self.inputs[0].nbytes

    def timed(self, level: str, rounds: int) -> tuple[float, np.ndarray]:
        """Return the median microseconds for one input, and each input's class."""
        self.inputs.tofile(self.folder / "inputs")
        (self.folder / "timer.c").write_text(TIMER)
        self.compile(f"gcc {level} -DCOUNT={len(self.inputs)} timer.c -lm -o timer")
        runs = np.array([self.run("./timer").split() for _ in range(rounds)], float)
        return np.median(runs[:, 0]), runs[0, 1:].astype(int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python of the peers' environment")
    parser.add_argument("--data", default="mnist")
    parser.add_argument("--hidden", type=int, nargs="+", default=[16, 16])
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()

    data = load_data(options.data)
    pixels, test_pixels = (part.inputs.reshape(len(part), 784) for part in (data.train, data.test))
    warnings.simplefilter("ignore", ConvergenceWarning)
    mlp = MLPClassifier(options.hidden, max_iter=options.epochs, random_state=0)
    mlp.fit(pixels / np.float32(255), data.train.labels)
    print(f"scikit-learn: {mlp.score(test_pixels / 255, data.test.labels):.2%}\n")

    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        net = export_c(from_sklearn(mlp, pixels=(0, 1)), ours, data).net
        command = [Path(options.peers).absolute(), "-c", WITH_EMLEARN]
        headers = subprocess.check_output(command, input=pickle.dumps(mlp), cwd=theirs)
        Path(ours, "contender.c").write_text(OURS)
        Path(theirs, "contender.c").write_text(THEIRS)
        stack_bytes, floats = net.ram_bytes - 784, test_pixels / np.float32(255)
        contenders = (
            Contender("numerink, int8", Path(ours), test_pixels, stack_bytes=stack_bytes),
            Contender("emlearn, float", Path(theirs), floats, headers.decode().strip()),
        )
        print("| C from | Accuracy | Flash, bytes | RAM, bytes | µs at -O2 | µs at -O3 |")
        print("|---|---|---|---|---|---|")
        for contender in contenders:
            (flash, ram), name = contender.sizes(), contender.name
            (at_2, classes), (at_3, _) = (contender.timed(n, options.rounds) for n in LEVELS)
            accuracy = np.mean(mlp.classes_[classes] == data.test.labels)
            print(f"| {name} | {accuracy:.2%} | {flash:,} | {ram:,} | {at_2:.1f} | {at_3:.1f} |")


if __name__ == "__main__":
    main()
