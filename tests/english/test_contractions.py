import pytest

from advsup.english.contractions import FULL_FORMS, HOSTS
from advsup.paraphrase.kinds import kind_of


@pytest.mark.parametrize(("short", "full"), FULL_FORMS.items())
def test_every_contraction_is_a_lexical_change(short, full):
    for host in HOSTS[short]:
        assert kind_of(f"{host}{short} gone home", f"{host} {full} gone home") == "lexical"
