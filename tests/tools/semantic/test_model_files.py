"""Getting the model: the extra, the download and a local folder."""

import hashlib
import os
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from memtoad_tools.semantic import model_files
from tests.support import Repo

pytest.importorskip("onnxruntime")
SEARCH = ("search", "--semantic", "which SQL engine holds our records?")
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
READY = "from memtoad_tools import semantic; print(semantic.is_ready())"


@pytest.fixture
def folder(tmp_path):
    """A local copy of the default model."""
    model, copy = model_files.obtain(model_files.DEFAULT_MODEL), tmp_path / "my model"
    copy.mkdir()
    shutil.copy(model.tokenizer, copy / "tokenizer.json")
    shutil.copy(model.weights, copy / "model.onnx")
    return copy


@pytest.fixture
def offline(tmp_path):
    return {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}


@pytest.fixture
def hub(folder, tmp_path):
    """The environment for a hub on loopback that serves `folder`, and the requests it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            path = folder / Path(self.path).name
            body = path.read_bytes() if path.is_file() else b""
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("Content-Length", str(len(body)))
            if not body:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield {"HF_HOME": str(tmp_path / "hf"), "HF_ENDPOINT": address, "no_proxy": "*"}, requests
        server.shutdown()


def test_without_the_extra_it_says_what_to_install(repo):
    hide = "sys.modules.update(dict.fromkeys(['numpy', 'onnxruntime', 'tokenizers']))"
    bare = Repo(
        repo.root, (sys.executable, "-c", f"import sys; {hide}; import memtoad_tools.__main__")
    )
    assert "pip install '.[semantic]'" in bare.error(*SEARCH)["message"]
    assert repo.call([sys.executable, "-S", "-c", READY]).stdout == "False\n"


def test_only_the_first_search_uses_the_network(repo, hub):
    env, requests = hub
    assert (repo.call([sys.executable, "-c", READY], **env).stdout, requests) == ("False\n", [])
    done = repo.run(*SEARCH, **env)
    assert (done.stdout.split()[0], done.stderr) == ("one-database", "")
    assert f"/Xenova/all-MiniLM-L6-v2/resolve/{REVISION}/tokenizer.json" in requests
    requests.clear()
    assert repo.run(*SEARCH, **env).stdout == done.stdout
    assert (repo.call([sys.executable, "-c", READY], **env).stdout, requests) == ("True\n", [])


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_download(repo, hub):
    spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
    sized = ["sh", "-c", 'stty cols 100 rows 20; exec "$@"', "sh", *repo.program, *SEARCH]
    assert "100%" in repo.call([sys.executable, "-c", spawn, *sized], **hub[0]).stdout


def test_a_named_model_without_onnx_weights_is_explained(repo, hub, folder):
    (folder / "model.onnx").unlink()
    message = repo.error(*SEARCH, "--model", "someone/other", **hub[0])["message"]
    assert "someone/other" in message
    assert "lacks tokenizer.json and model.onnx" in message


def test_a_failed_download_says_what_to_do(repo, offline):
    error = repo.error(*SEARCH, **offline)
    assert error["code"] == "download_failed"
    assert "MEMTOAD_MODEL at a local folder" in error["message"]


def test_a_model_that_was_downloaded_from_main_is_used(repo, folder, offline):
    cache = Path(offline["HF_HOME"], "hub/models--Xenova--all-MiniLM-L6-v2")
    shutil.copytree(folder, cache / "snapshots" / ("a" * 40))
    (cache / "refs").mkdir()
    (cache / "refs/main").write_text("a" * 40)
    assert repo.data(*SEARCH, **offline)[0]["slug"] == "one-database"


def test_a_local_folder_needs_no_network(repo, folder, offline):
    by_option = repo.data(*SEARCH, "--model", folder, **offline)
    assert by_option[0]["slug"] == "one-database"
    assert repo.data(*SEARCH, MEMTOAD_MODEL=str(folder), **offline) == by_option


def test_a_wrong_model_is_named(repo, folder, offline):
    assert "neither a folder" in repo.error(*SEARCH, "--model", folder / "x", **offline)["message"]
    (folder / "model.onnx").write_text("cut short")
    assert f"load the model in {folder}" in repo.error(*SEARCH, "--model", folder)["message"]
    (folder / "model.onnx").unlink()
    assert "It needs tokenizer.json" in repo.error(*SEARCH, "--model", folder)["message"]
    assert "Add --semantic" in repo.error("search", "x", "--model", folder, code=2)["message"]
