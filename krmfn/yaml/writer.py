"""Writes documents. An edit that could go wrong is read back, and must give what was meant."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Any

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.yaml import emitter, jsontext
from krmfn.yaml.document import Document, Node, Spot
from krmfn.yaml.editor import Editor
from krmfn.yaml.reader import MARKER, read
from krmfn.yaml.source import Source

# An indicator, a comment with no space before it, or an unusual character.
_INTRICATE = re.compile(r"[|>&*!?%<]|#(?<=[^ \n]#)|[^\n -~\u00a1-\u1fff]")
# kubectl stops at such a line, which YAML allows inside quotes.
_NO_SEPARATOR = r"(?m)^---\S"
_STARTS_DOCUMENT = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n|%.*\n)*---(?:\s|$)")


def write(value: Any, spot: Spot | None, parts: Mapping[int, Spot] | None = None) -> str:
    """`value` as one document, in the text of `spot` wherever that still holds.

    `parts` says, by `id`, where entries of a list inside `value` come from. Those of other
    documents bring their comments along.
    """
    if spot is None:
        return emitter.Blocks().document(value)
    document = spot.document
    whole = spot.node is document.root
    original = document.source.text[document.start : document.end]
    if whole and original.endswith("\n") and same(value, document.value):
        text = _framed(document, original)
    elif whole and not parts and (edited := _plainly_edited(value, document, original)):
        text = edited
    else:
        text = _verified(value, spot, parts or {})
    if "---" in text and re.search(_NO_SEPARATOR, text):
        text = emitter.Blocks().document(value)
    newline = document.source.newline
    return text if newline == "\n" else text.replace("\n", newline)


def join(documents: Iterable[str]) -> str:
    """A stream of the documents that `write` gave."""
    texts = list(documents)
    # kubectl takes a stream that starts with a brace for JSON, and then trips over `---`.
    starts_as_json = len(texts) > 1 and texts[0].lstrip().startswith("{")
    parts = []
    for index, text in enumerate(texts):
        if (index or starts_as_json) and not _STARTS_DOCUMENT.match(text):
            parts.append("---\r\n" if text.endswith("\r\n") else "---\n")
        parts.append(jsontext.as_yaml(text) if len(texts) > 1 and jsontext.is_json(text) else text)
    return "".join(parts)


def _plainly_edited(value: Any, document: Document, original: str) -> str | None:
    """In a document of plain lines, an entry cannot reach into the next.

    That is one with no block scalars, anchors, tags or explicit keys. Reading it back would take
    longer than all else that is done to it.
    """
    if document.has_brackets_over_lines or document.root.flow or not _is_plain(original):
        return None
    text = _edited(value, document, {}, set())
    return None if "|" in text or "?" in text else text


@lru_cache(maxsize=16)  # A template's documents come again for each member.
def _is_plain(text: str) -> bool:
    return text.endswith("\n") and not _INTRICATE.search(text)


def _edited(value: Any, document: Document, parts: Mapping[int, Spot], quoted: set[str]) -> str:
    foreign = {key: spot for key, spot in parts.items() if spot.document is not document}
    ready = {
        id(part): _lifted(part, foreign[id(part)], quoted)
        for part in (_list_entries(value) if foreign and not document.is_json else ())
        if id(part) in foreign
    }
    origins = {key: spot.node for key, spot in parts.items()}
    editor = Editor(document, origins=origins, ready=ready, quoted=quoted)
    text, root = document.source.text, document.root
    before, after = text[document.start : root.start], text[editor.line_end(root) : document.end]
    return _framed(document, before + editor.root(root, value) + after)


def _framed(document: Document, text: str) -> str:
    if document.is_json and document.start:
        text = jsontext.as_yaml(text)
    if document.root.flow:
        # kubectl refuses `--- {`, and kpt drops the document without a word.
        text = re.sub(r"(?m)^--- +(?=[^\s#])", "---\n", text, count=1)
    return document.comments_before + _ended(text) + _ended(document.comments_after)


def _lifted(value: Any, spot: Spot, quoted: Container[str]) -> str:
    """The text of a node at the left margin, with no markers or anchors: it can go anywhere."""
    document, node = spot.document, spot.node
    if node.children is None or document.is_json:
        return emitter.Blocks(quoted=quoted).document(value)
    text, editor = document.source.text, Editor(document, quoted=quoted, detach=True)
    body = editor.root(node, value).lstrip()
    if node is document.root:
        before = document.comments_before + MARKER.sub("", text[document.start : node.start])
        after = MARKER.sub("", text[editor.line_end(node) : document.end])
        before, after = before.lstrip(), _ended(after.rstrip()) + _ended(document.comments_after)
        if not editor.column(node.body):
            return before + body + after
    else:
        before, after = _comments_above(text, node), ""
    return before + re.sub(rf"\n {{1,{editor.column(node.body) or 1}}}", "\n", body) + after


def _comments_above(text: str, node: Node) -> str:
    """The comment lines between a list entry and the entry before it."""
    comments = []
    start = text.rfind("\n", 0, node.start) + 1
    margin = node.start - start
    while start:
        start, end = text.rfind("\n", 0, start - 1) + 1, start
        # One that is indented further could be the last line of a `|` block.
        match = re.fullmatch(rf" {{0,{margin}}}(?:-\s+)?(#.*\n)?", text[start:end])
        if not match:
            break
        comments.append(match[1] or "")
    return "".join(reversed(comments))


def _verified(value: Any, spot: Spot, parts: Mapping[int, Spot]) -> str:
    """A `|` block can swallow the comment below it. Such strings are quoted in a second try."""

    def attempt(quoted: set[str]) -> str:
        if spot.node is spot.document.root:
            return _edited(value, spot.document, parts, quoted)
        return _lifted(value, spot, quoted)

    placeholders = any(origin.document.source.placeholders for origin in (spot, *parts.values()))
    text = attempt(set())
    found = _read_back(text, placeholders)
    if same(found, value):
        return text
    for quoted in (_strings(value) - _strings(found), _strings(value)):
        text = attempt(quoted)
        if same(_read_back(text, placeholders), value):
            return text
    message = "this document cannot be edited without changing its meaning"
    raise InputError(rules.YAML_UNEDITABLE.found(message, spot.place))


def _read_back(text: str, placeholders: bool) -> Any:
    try:
        documents = read(Source(text, "the edited document", None, placeholders=placeholders))
    except InputError as error:
        if error.findings[0].rule is rules.INPUT_LIMIT:
            raise
        return None
    return documents[0].value if len(documents) == 1 else None


def _strings(value: Any) -> set[str]:
    if isinstance(value, dict | list):
        return set().union(*map(_strings, value.values() if isinstance(value, dict) else value))
    return {value} if isinstance(value, str) else set()


def _list_entries(value: Any) -> Iterable[Any]:
    lists = (field for field in value.values() if isinstance(field, list))
    return (entry for entries in lists for entry in entries)


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
