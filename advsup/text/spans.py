"""The stretches of a text that are not prose: links, slots, code, mentions and the like.

The patterns are verbose and ignore case. Their lengths are bounded, so that reading stays linear.
"""

import re

_LINK = r"""
    (?<![\w.-])
    (?:[a-z]{2,10}://|www\.|mailto:|(?:[\w-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io|ly|co|me|be)/)
    [^\s<>"]*(?:[^\s<>".,;:!?)\]'’”]|\([\w%-]{1,60}\))"""
_EMOTICON = r"""
      [:;]'?-?(?:\)+|\(+(?!\w)) | (?<!\S)(?-i:[:;=]-?[DPpO/|*]|=[()])(?![\w/])
    | (?:<|&lt;)/?3+(?!\w|[.,]\d) | \^[_.-]?\^ | -_+- | >[_.]<"""
_BRACES = r"\{(?:[^{}]|\{[^{}]{0,200}\}){0,300}\}"
_SLOT = rf"""
      [$\#%]?{_BRACES}
    | !?\[[^\[\]]{{0,200}}\]
      (?:\((?:[^()]|\([^()]{{0,60}}\)){{1,500}}\) | {_BRACES} | \[[^\[\]]{{1,300}}\])
    | \[\[[^\[\]]{{1,200}}\]\] | (?-i:\[(?:[A-Z][A-Z\d_ -]{{1,40}}|\w{{1,40}}[_\d]\w{{0,40}})\])
    | (?<![\w%])%(?:\w{{2,40}}%|(?:\(\w{{1,40}}\)|\d\$)?[-+]?\d{{0,2}}(?:\.\d)?[sdfir]\b)
    | (?<![\w$])\$[a-z_]\w* | (?<![\w:]):[a-z][a-z_]{{1,40}}:(?!\w)"""
_CODE = r"```[^`]{1,5000}``` | (?<![`\w])`[^`\s](?:[^`]{0,200}[^`\s])?`(?![`\w])"
_MARKUP = r"""
      <<[^<>]{1,200}>> | </?[a-z_%][^<>]{0,200}> | &lt;/?[a-z][^<>]{0,200}?&gt;
    | &\#?\w{2,8}; | \#\d{2,4};\w*"""
_EMAIL = r"\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)+"
_MENTION = r"(?<![\w&])@\w+(?:-\w+)*"
_HASHTAG = r"(?<![\w&])\#[^\W\d]\w*"
# These hold ordinary words, which the parser reads, but which must stay as they are.
_ANNOTATED = r"""
      \[[^\[\]]{1,200}\]
    | <(?!(?:p|div|li|td|h\d|body|html|text|s)\b)(?P<tag>[a-z][\w-]{0,40})\b[^<>]{0,200}>
      [^<>.!?]{1,100}</(?P=tag)>"""

FLAGS = re.IGNORECASE | re.VERBOSE
# Each match is one token.
WHOLE = "|".join([_LINK, _EMAIL, _CODE, _SLOT, _EMOTICON, _MARKUP])

LINK = re.compile(_LINK, FLAGS)
EMOTICON = re.compile(_EMOTICON, FLAGS)
MENTION = re.compile(_MENTION, FLAGS)
HASHTAG = re.compile(_HASHTAG, FLAGS)
_ANY = "|".join([WHOLE, _MENTION, _HASHTAG])
_SPANS = re.compile(_ANY, FLAGS), re.compile(_ANNOTATED, FLAGS)
_NAME_LIKE = re.compile("|".join([_LINK, _EMAIL, _CODE, _SLOT, r"(?-i:<+[A-Z_]{3,40}>+)"]), FLAGS)
_SIGN = re.compile(r"[@#&%$`<>{\[:;=^_/]|www\.", re.IGNORECASE)


def find_spans(text: str) -> list[re.Match[str]]:
    """Every protected stretch. One may lie inside another, as a tag does in an annotation."""
    return [match for kind in _SPANS for match in kind.finditer(text)] if _SIGN.search(text) else []


def span_characters(text: str) -> set[int]:
    """The positions that lie inside a protected stretch."""
    return {at for match in find_spans(text) for at in range(*match.span())}


def stand_in(token: str) -> str:
    """What a parser should read for a token: a slot or a link has the grammar of a name."""
    return "Alex" if not token.isalpha() and _NAME_LIKE.fullmatch(token) else token


def is_span(token: str) -> bool:
    return bool(_SPANS[0].fullmatch(token))
