import inspect
import sys

import pytest
import typer

import advsup
from advsup.cli.main import app


@pytest.mark.parametrize("name", ["attack", "augment"])
def test_each_option_is_an_argument_with_the_same_default(name):
    options = typer.main.get_command(app).commands[name].params
    arguments = inspect.signature(getattr(advsup, name)).parameters
    assert {one.name: one.default for one in options} == {
        one.name: one.default for one in arguments.values()
    }
    assert {"model", "check", "encoding", "ray"} <= set(arguments)


def test_a_wrong_ray_is_refused():
    with pytest.raises(advsup.AdvsupError, match="True, False or"):
        advsup.attack(ray=2)


def test_without_the_extra_ray_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "advsup.integrations.ray", raising=False)
    status, out, err = command("attack", "--dataset", "demo", "--ray")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "pip install '.[ray]'" in err


@pytest.mark.parametrize("name", ["attack", "augment"])
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--dataset demo", None),
        ("--dataset demo --ray", "local"),
        ("--ray --dataset demo", "local"),
        ("--ray head:6379 --dataset demo", "head:6379"),
        ("--dataset demo --ray=auto", "auto"),
    ],
)
def test_the_address_after_ray_is_optional(command, monkeypatch, name, arguments, expected):
    def refuse(*_, ray, **__):
        raise advsup.AdvsupError(f"ray={ray}")

    monkeypatch.setattr(f"advsup.cli.{name}.run_{name}", refuse)
    assert command(name, *arguments.split()).err == f"Error: ray={expected}\n"
