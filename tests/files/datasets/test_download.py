import gzip
import hashlib
import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from numerink.errors import InputError
from numerink.files.datasets import download, load_data

IMAGES = gzip.compress(struct.pack(">4I", 2051, 1, 2, 2) + bytes(4))
LABELS = gzip.compress(struct.pack(">2IB", 2049, 1, 7))
FILES = {name: IMAGES if "images" in name else LABELS for name in download.CHECKSUMS}


class Mirrors(BaseHTTPRequestHandler):
    """Serves the files under /good/, other bytes under /wrong/ and nothing under /gone/."""

    def do_GET(self):
        self.server.requests.append(self.path)
        _, mirror, name = self.path.split("/")
        self.send_response(404 if mirror == "gone" else 200)
        self.end_headers()
        self.wfile.write(FILES[name] if mirror == "good" else b"Something else")

    def log_message(self, *_):
        pass


@pytest.fixture
def use_mirrors(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMERINK_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    checksums = {name: f"md5:{hashlib.md5(data).hexdigest()}" for name, data in FILES.items()}
    monkeypatch.setattr(download, "CHECKSUMS", checksums)
    with HTTPServer(("127.0.0.1", 0), Mirrors) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def use_mirrors(*names):
            urls = [f"http://127.0.0.1:{server.server_port}/{name}/" for name in names]
            monkeypatch.setattr(download, "MIRRORS", urls)
            return server.requests

        yield use_mirrors
        server.shutdown()


def test_bad_mirrors_are_passed_over_and_the_download_happens_once(use_mirrors):
    requests = use_mirrors("gone", "wrong", "good")
    for _ in range(2):
        splits = load_data("mnist")
        assert (splits.train.name, splits.test.labels.tolist()) == ("mnist", ["7"])
        assert len(requests) == 3 * 4


def test_a_damaged_file_in_the_cache_is_fetched_again(use_mirrors):
    requests = use_mirrors("good")
    (download.fetch_mnist() / "t10k-labels-idx1-ubyte.gz").write_bytes(LABELS[:5])
    assert load_data("mnist").test.labels.tolist() == ["7"]
    assert requests[4:] == ["/good/t10k-labels-idx1-ubyte.gz"]


def test_failure_gives_the_remedy_and_keeps_nothing(use_mirrors, tmp_path):
    use_mirrors("gone", "wrong")
    with pytest.raises(InputError, match=r"wrong checksum.*built-in 'sample'"):
        load_data("mnist")
    assert not list((tmp_path / "mnist").iterdir())
