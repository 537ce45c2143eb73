import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from transformers import AutoConfig, BertConfig

from advsup.errors import AdvsupError
from advsup.hub import load_pretrained

LOAD = """
import sys
from transformers import AutoConfig
from advsup.errors import AdvsupError
from advsup.hub import load_pretrained
print(load_pretrained(AutoConfig, "own/cached").hidden_size)
try:
    load_pretrained(AutoConfig, "own/missing")
except AdvsupError as error:
    print(error)
"""


def test_loads_a_folder(tmp_path):
    BertConfig(hidden_size=24).save_pretrained(tmp_path)
    assert load_pretrained(AutoConfig, str(tmp_path)).hidden_size == 24


def test_a_folder_without_a_model_is_one_short_line(tmp_path):
    with pytest.raises(AdvsupError, match="save_pretrained") as caught:
        load_pretrained(AutoConfig, str(tmp_path))
    assert "\n" not in str(caught.value)
    assert len(str(caught.value)) < 600


def test_a_cached_model_costs_no_request_and_a_missing_one_costs_one(tmp_path):
    cached = tmp_path / "models--own--cached"
    BertConfig(hidden_size=24).save_pretrained(cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("0" * 40)
    asked = []

    class BrokenHub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), BrokenHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        done = subprocess.run(
            [sys.executable, "-c", LOAD], env=os.environ | settings, capture_output=True, text=True
        )
        server.shutdown()
    size, message = done.stdout.splitlines()
    assert size == "24"
    assert "hf download own/missing" in message
    assert asked == ["/own/missing/resolve/main/config.json"]


def test_a_missing_vocabulary_is_a_load_error_without_protobuf_too(tmp_path, monkeypatch):
    from transformers import AutoTokenizer, BertConfig, tokenization_utils_base

    monkeypatch.setattr(tokenization_utils_base, "is_protobuf_available", lambda: False)
    BertConfig().save_pretrained(tmp_path)
    with pytest.raises(AdvsupError, match="Cannot load the model"):
        load_pretrained(AutoTokenizer, str(tmp_path))
