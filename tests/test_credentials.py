from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsup.credentials import masked, remember_secrets
from advsup.errors import AdvsupError
from advsup.progress import notify


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("http://ann:hunter2@host/a.csv", "http://***@host/a.csv"),
        ("No file http:/ann:hunter2@host/a.csv.", "No file http:/***@host/a.csv."),
        ("https://ann:hun/t@r2@host/a", "https://***@host/a"),
        ("https://hunter2@host", "https://***@host"),
        ("for url 'http://h/v1?key=hunter2&x=1'", "for url 'http://h/v1?key=***&x=***'"),
        ("with url: /v1?k=hunter2 (Caused by", "with url: /v1?k=*** (Caused by"),
        ("URL('http://h?key=hunter2').", "URL('http://h?key=***')."),
        ("http://h/back#access_token=hunter2", "http://h/back#access_token=***"),
        ("sent {'Authorization': 'Bearer sk-hunter2'}", "sent {'Authorization': 'Bearer ***'}"),
        ("X-Api-Key: hunter2hunter2 is over quota", "X-Api-Key: *** is over quota"),
        ("Client(api_key='hunter2hunter2')", "Client(api_key='***')"),
        ("http%3A%2F%2Fa%3Ahunter2%40h%2F%3Fkey%3Dhunter2", "http%3A%2F%2F***%40h%2F%3Fkey%3D***"),
    ],
)
def test_credentials_in_an_address_are_hidden(message, shown):
    assert masked(message) == masked(shown) == shown


@pytest.mark.parametrize(
    "message",
    [
        "Write to ann@example.org, or see https://example.org/@ann.",
        "http://localhost:8000/classify@0a1b2c and http://localhost:8000@0a1b2c",
        "Did you mean --label-map 1=0,2=1? Q&A",
        "Unexpected token: semicolon. Set it as in 'Authorization: Bearer TOKEN'.",
    ],
)
def test_other_messages_are_left_alone(message):
    assert masked(message) == message


def test_the_header_is_hidden_in_any_case_and_spelling(monkeypatch):
    monkeypatch.setenv("ADVSUP_HTTP_HEADER", "Authorization: Bearer Ab/cD+12\nX-Version: 2")
    assert masked("2: Bearer Ab/cD+12, ab/cd+12, Ab%2FcD%2B12") == "2: ***, ***, ***"


def test_a_services_secrets_are_hidden_outside_its_address():
    remember_secrets("ann", "opensesame", "task=sentiment&api_key=Xyzzy&k=a1b2c3d4e5", [])
    assert masked("sentiment opensesame xyzzy A1B2C3D4E5") == "sentiment *** *** ***"


def test_errors_and_notices_are_masked(capsys):
    notify("See http://h/?key=hunter2")
    assert capsys.readouterr().err == "See http://h/?key=***\n"
    assert str(AdvsupError("See http://h/?key=hunter2")) == "See http://h/?key=***"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(codec="utf-8"), max_size=12), st.sampled_from([str, repr, quote]))
def test_no_part_of_a_secret_survives(middle, spell):
    secret = quote(f"QQ{middle}ZZ", safe="")
    shown = masked(spell(f"https://ann:{secret}@host/path?a=1&key={secret}"))
    assert "QQ" not in shown
    assert "ZZ" not in shown
    assert "host" in shown
