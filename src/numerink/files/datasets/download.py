"""MNIST, downloaded once into the user's cache."""

from pathlib import Path

import pooch

from numerink.errors import InputError

MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
    "https://raw.githubusercontent.com/fgnt/mnist/master/",
)
CHECKSUMS = {
    "train-images-idx3-ubyte.gz": "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "md5:d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "md5:9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "md5:ec29112dd5afa0611ce80d1b7f02629c",
}
_TIMEOUT_SECONDS = 15


def fetch_mnist() -> Path:
    """Download any of MNIST's four files that are missing or damaged, and return their folder."""
    cache = pooch.create(pooch.os_cache("numerink"), base_url="", env="NUMERINK_CACHE")
    folder = Path(cache.abspath) / "mnist"
    for name in CHECKSUMS:
        _fetch(name, folder)
    return folder


def _fetch(name: str, folder: Path) -> None:
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    for mirror in MIRRORS:
        try:
            pooch.retrieve(mirror + name, CHECKSUMS[name], name, folder, downloader=downloader)
        except ValueError:
            cause = "a wrong checksum"
        except OSError as error:
            cause = error.strerror or type(error).__name__
        else:
            return
    raise InputError(
        f"{name} could not be downloaded from any mirror (the last gave {cause}); "
        f"check the connection, put the file in {folder}, or use the built-in 'sample'",
        "mnist",
    )
