import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from drawing import written
from PIL import Image
from serving import settled
from typer.testing import CliRunner

from numerink.cli.main import app
from numerink.reader.model import SHIPPED


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_it_serves_with_the_taught_reader_until_ctrl_c(tmp_path):
    own = tmp_path / "numerink-scans" / ".numerink"
    own.mkdir(parents=True)
    (own / "taught.safetensors").write_bytes(SHIPPED.read_bytes())
    Image.fromarray(written("42")).save(own.parent / "a.png")
    command = [sys.executable, "-m", "numerink", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(m[0] for line in server.stderr if (m := re.search(r"http\S+", line)))
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                state = settled(client)
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.stderr.read()
            assert server.wait() == 0
        finally:
            server.kill()
    assert (state["is_taught"], [page["name"] for page in state["pages"]]) == (True, ["a.png"])


def test_a_taken_port_and_a_missing_folder_are_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(app, ["serve", str(tmp_path), "--port", port])
    assert "give another with --port" in str(result.exception)
    result = CliRunner().invoke(app, ["serve", str(tmp_path / "missing")])
    assert "no such folder" in str(result.exception)
    assert not list(tmp_path.iterdir())
