"""Fetching a model from a stand-in for the hub, on loopback, that fails in each way."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from app.embeddings.model_files import ModelUnavailableError, model_file

WEIGHTS = bytes(range(256)) * 1000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(403 if self.server.fault == "refused" else 200)
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        bodies = {"cut short": b"", "damaged": WEIGHTS[:-1] + b"?"}
        self.wfile.write(bodies.get(self.server.fault, WEIGHTS))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(configure, tmp_path, monkeypatch):
    configure(cache=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.file_download.time.sleep", lambda _: None)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("fault", "cause"), [("cut short", "failed"), ("refused", "failed"), ("damaged", "is damaged")]
)
def test_a_bad_download_is_explained_and_the_next_is_whole(hub, fault, cause):
    hub.fault = fault
    with pytest.raises(ModelUnavailableError, match=cause):
        model_file("some/model", ["model.onnx"])
    hub.fault = None
    assert model_file("some/model", ["model.onnx"]).read_bytes() == WEIGHTS


def test_a_file_that_is_damaged_later_is_not_used(hub):
    hub.fault = None
    model_file("some/model", ["model.onnx"]).write_bytes(WEIGHTS[::-1])
    with pytest.raises(ModelUnavailableError, match="is damaged"):
        model_file("some/model", ["model.onnx"])
    assert model_file("some/model", ["model.onnx"]).read_bytes() == WEIGHTS
