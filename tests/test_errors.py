import json

import pytest

from advsup import AdvsupError
from advsup.errors import stored


@pytest.mark.parametrize("content", [None, "", "{", "[]", "{}", "null", '{"rows": 3}'])
def test_a_lost_or_damaged_file_is_named_with_its_remedy(tmp_path, content):
    path = tmp_path / "saved.json"
    if content is not None:
        path.write_text(content)
    expected = r"saved.json is missing or damaged \(.*\). Restore it."
    with pytest.raises(AdvsupError, match=expected), stored(path, "Restore it."):
        json.loads(path.read_text())["rows"].items()


def test_a_private_file_is_not_called_damaged():
    with pytest.raises(AdvsupError, match="Ask its owner"), stored("saved.json", "Delete it."):
        raise PermissionError
