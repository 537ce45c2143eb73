"""The Penn Treebank's escapes."""

import re

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]", re.IGNORECASE)


def unescape(text: str) -> str:
    if "-" not in text and "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: _BRACKETS.get(match[0].upper(), match[0][1]), text)


def escape_brackets(word: str) -> str:
    return word.replace("(", "-LRB-").replace(")", "-RRB-")
