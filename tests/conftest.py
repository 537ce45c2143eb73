import io
import json
import os
import random
import sys
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from advsup.cli.main import main
from advsup.english.edits import apply_edits

Result = namedtuple("Result", "status out err")

settings.register_profile(
    "quick",
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

# Tests change directory, so a relative path must be pinned down before the first one starts.
if os.environ.get("ADVSUP_DATA"):
    os.environ["ADVSUP_DATA"] = str(Path(os.environ["ADVSUP_DATA"]).expanduser().resolve())
# A cache would hide the work that a test counts, or repeats to compare. See `cache_folder`.
os.environ["ADVSUP_CACHE"] = "off"


@pytest.fixture(scope="session")
def cases():
    """The folder of small sample files."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def data_dir():
    """The folder of named data sets. Tests that ask for it are skipped without one."""
    if not os.environ.get("ADVSUP_DATA"):
        pytest.skip("ADVSUP_DATA is not set")
    return Path(os.environ["ADVSUP_DATA"])


@pytest.fixture(autouse=True)
def _own_working_directory(tmp_path, monkeypatch):
    """Commands write to runs/ under the working directory."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    """Turns the cache on, in a new folder."""
    monkeypatch.setenv("ADVSUP_CACHE", str(tmp_path / "advsup-cache"))
    return tmp_path / "advsup-cache"


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `advsup` in this process, which saves loading torch for each call."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("ADVSUP_DEBUG", raising=False)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["advsup", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def tiny_sst(tmp_path):
    """A data folder with a made-up SST: 800 sentences to reserve, and 100 to train on."""
    nouns = "plot cast score script ending pace music camera story mood set dialogue".split()
    opinions = {"4": ["great", "lovely", "superb"], "0": ["dull", "awful", "weak"]}
    trees = [
        f"({label} (2 The {first} is) ({label} {one}) "
        f"(2 because the {second} is) ({label} {other}) (2 .))"
        for first, second in permutations(nouns, 2)
        for label, words in opinions.items()
        for one, other in permutations(words, 2)
    ]
    random.Random(0).shuffle(trees)
    folder = tmp_path / "tiny" / "sst"
    folder.mkdir(parents=True)
    for name, rows in {"train": trees[:900], "dev": trees[900:920], "test": trees[920:940]}.items():
        (folder / f"{name}.txt").write_text("\n".join(rows))
    return folder.parent


WORDS = "this example is . good bad dull fine plot film the a very positive negative sport".split()


def _save_tiny(folder, labels=None, seed=0, kind=None, spread=0.5):
    import torch
    import transformers

    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=24,
        initializer_range=spread,
    )
    if labels:
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: at for at, label in enumerate(labels)}
    torch.manual_seed(seed)
    (kind or transformers.BertForSequenceClassification)(config).save_pretrained(folder)
    return folder


@pytest.fixture
def save_tiny():
    """Saves a tiny seeded BERT with its tokenizer."""
    return _save_tiny


@pytest.fixture
def save_family():
    """Saves a tiny seeded classifier of another architecture, such as GPT2, with 24 positions."""
    import torch
    import transformers

    def save(folder, family, padding_side="right", pad_token_id=1):
        folder.mkdir()
        vocabulary = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
        (folder / "vocab.txt").write_text("\n".join(vocabulary))
        transformers.BertTokenizerFast(
            str(folder / "vocab.txt"),
            padding_side=padding_side,
            model_input_names=["input_ids", "attention_mask"],
        ).save_pretrained(folder)
        config = getattr(transformers, f"{family}Config")(
            vocab_size=len(vocabulary),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=16,
            max_position_embeddings=24,
            initializer_range=0.5,
            pad_token_id=pad_token_id,
            embedding_size=16,
            id2label={0: "negative", 1: "positive"},
        )
        torch.manual_seed(0)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def save_adapter():
    """Saves a seeded LoRA adapter that changes its base's answers, and returns the model."""

    def save(folder, base, **options):
        import peft
        import torch
        import transformers

        torch.manual_seed(0)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(base, **options)
        settings = peft.LoraConfig(task_type="SEQ_CLS", r=2, init_lora_weights=False)
        model = peft.get_peft_model(model, settings).eval()
        model.save_pretrained(folder)
        return model

    return save


@pytest.fixture(scope="session")
def follow_steps():
    """The text that a candidate's steps make of its source, as the manual describes them."""

    def follow(source, steps):
        waiting = []
        for step in steps:
            waiting += step.spans
            if step.scope == "sentence":
                source, waiting = apply_edits(source, waiting), []
        return apply_edits(source, waiting)

    return follow


class ChatHandler(BaseHTTPRequestHandler):
    """A small chat server, for what a real one does only now and then."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        status, headers, found = 200, {}, self.server.answer(request)
        if isinstance(found, tuple):
            status, headers, body = *found[:2], {"error": {"message": found[2]}}
        else:
            choice = {"message": {"content": found}} if isinstance(found, str) else found
            usage = {"prompt_tokens": 7, "completion_tokens": 2}
            body = {"choices": [{"finish_reason": "stop"} | choice], "usage": usage}
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve_chat(monkeypatch):
    """`answer` maps a request to a text, a choice, or (status, headers, message)."""
    servers = []
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    Path("prompt.txt").write_text("Sort this {thing}: {text}")

    def start(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), ChatHandler)
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.model = f"chat:tiny:1b@{server.url}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
