"""Writes documents. A risky edit is parsed again, and must give the intended value."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Any

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.yaml import emitter, jsontext, splicer
from krmfn.yaml.document import MARKER, Document, NodeRef
from krmfn.yaml.editor import Editor
from krmfn.yaml.lazy import BlockDocument
from krmfn.yaml.reader import read
from krmfn.yaml.source import Source

# An indicator, a comment with no space before it, or an unusual character.
_COMPLEX_SYNTAX = re.compile(r"[|>&*!?%<]|#(?<=[^ \n]#)|[^\n -~\u00a1-\u1fff]")
# kubectl stops at such a line, which YAML allows inside quotes.
_FALSE_SEPARATOR = re.compile(r"\n---\S")
_COMMENT_LINE = re.compile(r"( *+)(?:-\s+)?(#.*\n)?")
_STARTS_DOCUMENT = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*---(?:\s|$)")


def write(value: Any, spot: NodeRef | None, parts: Mapping[int, NodeRef] | None = None) -> str:
    """Returns `value` as one document, and keeps the text of `spot` wherever it is unchanged.

    `parts` maps the `id` of list entries inside `value` to where they come from. Entries from other
    documents keep their comments. Raises InputError if the edit cannot be made safely.
    """
    if spot is None or spot.document.obstacle:
        return emitter.Blocks().document(value)
    document, whole = spot.document, spot.is_root
    original = document.text if whole else ""
    if whole and original.endswith("\n") and same(value, document.value):
        text = _finish_document(document, original)
    elif whole and (
        edited := _splice(value, document, original, parts or {})
        or (not parts and _edit_if_plain(value, document, original))
    ):
        text = edited
    else:
        text = _edit_and_verify(value, spot, parts or {})
    if _FALSE_SEPARATOR.search("\n" + text):
        text = emitter.Blocks().document(value)
    newline = document.source.newline
    return text if newline == "\n" else text.replace("\n", newline)


def join(documents: Iterable[str]) -> str:
    """Joins documents from `write` into one stream."""
    texts = list(documents)
    # kubectl reads a stream that starts with a brace as JSON, and then fails at `---`.
    starts_as_json = bool(texts) and (
        texts[0].lstrip().startswith("{") if len(texts) > 1 else jsontext.has_more(texts[0])
    )
    parts: list[str] = []
    for index, text in enumerate(texts):
        if index and text.startswith("apiVersion") and not text.endswith("\r\n"):  # As most do.
            parts += ("---\n", text)
            continue
        if (index or starts_as_json) and not _STARTS_DOCUMENT.match(text):
            parts.append("---\r\n" if text.endswith("\r\n") else "---\n")
        parts.append(_as_part(text) if len(texts) > 1 or starts_as_json else text)
    return "".join(parts)


def _as_part(text: str) -> str:
    """In a stream, JSON is parsed as YAML."""
    return jsontext.as_yaml(text) if jsontext.is_json(text) or jsontext.has_more(text) else text


def _splice(
    value: Any, document: Document, original: str, parts: Mapping[int, NodeRef]
) -> str | None:
    """Edits lines, which needs no nodes. Returns None if this edit is one for the editor."""
    if not isinstance(document, BlockDocument):
        return None
    if (text := splicer.splice(document, original, value, parts)) is None:
        return None
    if document.has_complex_entries and not same(_read_back(text, False), value):
        return None
    return document.comments_before + text + document.comments_after


def _edit_if_plain(value: Any, document: Document, original: str) -> str | None:
    """Edits a plain document without parsing it again, which would take most of the time.

    A plain document has no block scalars, anchors, tags or explicit keys, so one entry cannot run
    into the next. Returns None for any other.
    """
    if document.is_flow or document.has_brackets_over_lines or not _is_plain(original):
        return None
    text = _edit(value, document, {}, set())
    return None if "|" in text or "?" in text else text


@lru_cache(maxsize=16)  # A template's documents recur for each member.
def _is_plain(text: str) -> bool:
    return text.endswith("\n") and not _COMPLEX_SYNTAX.search(text)


def _edit(value: Any, document: Document, parts: Mapping[int, NodeRef], quoted: set[str]) -> str:
    foreign = {key: spot for key, spot in parts.items() if spot.document is not document}
    fields = value.values() if foreign and not document.is_json else ()
    entries = (entry for field in fields if isinstance(field, list) for entry in field)
    moved = (entry for entry in entries if id(entry) in foreign)
    rendered = {id(entry): _extract(entry, foreign[id(entry)], quoted) for entry in moved}
    text, root = document.source.text, document.root  # First, so that the origins are its nodes.
    origins = {key: None if key in foreign else spot.node for key, spot in parts.items()}
    editor = Editor(document, origins=origins, rendered=rendered, quoted=quoted)
    before, after = text[document.start : root.start], text[editor.line_end(root) : document.end]
    return _finish_document(document, before + editor.root(root, value) + after)


def _finish_document(document: Document, text: str) -> str:
    if document.is_json and document.start:
        text = jsontext.as_yaml(text)
    if text.startswith("%"):
        # kubectl passes over a directive only at the end of another document.
        text = text[text.index("\n---") + 1 :]
    if document.is_flow:
        # kubectl rejects `--- {`, and kpt silently drops the document.
        text = re.sub(r"(?m)^---[ \t]+(?=[^\s#])", "---\n", text, count=1)
    return document.comments_before + _with_newline(text) + _with_newline(document.comments_after)


def _extract(value: Any, spot: NodeRef, quoted: Container[str]) -> str:
    """The text of a node at the left margin, without markers or anchors, so it can go anywhere."""
    document = spot.document
    if not quoted and (item := splicer.splice_item(spot, value)):
        body, start, column = item
        return _comments_above(document.source, start) + _at_margin(body, column)
    if document.is_json or document.obstacle or (node := spot.node).children is None:
        return emitter.Blocks(quoted=quoted).document(value)
    text, editor = document.source.text, Editor(document, quoted=quoted, detach=True)
    body = editor.root(node, value).lstrip()
    if spot.is_root:
        before = document.comments_before + MARKER.sub("", text[document.start : node.start])
        before = before.lstrip()
        after = MARKER.sub("", text[editor.line_end(node) : document.end]).rstrip()
        after = _with_newline(after) + _with_newline(document.comments_after)
        if not editor.column(node.body):
            return before + body + after
    else:
        before, after = _comments_above(document.source, node.start), ""
    return before + _at_margin(body, editor.column(node.body)) + after


def _at_margin(text: str, column: int) -> str:
    if text.find("\n") == len(text) - 1:
        return text  # Items in brackets may each have another column.
    return re.sub(rf"\n {{1,{column or 1}}}", "\n", text)


def _comments_above(source: Source, offset: int) -> str:
    """The comment lines between a list entry and the entry before it."""
    comments = []
    start = source.line_start(offset)
    margin = offset - start
    while start:
        start, end = source.line_start(start - 1), start
        # One that is indented further could be the last line of a `|` block.
        match = _COMMENT_LINE.fullmatch(source.text, start, end)
        if not match or len(match[1]) > margin:
            break
        comments.append(match[2] or "")
    return "".join(reversed(comments))


def _edit_and_verify(value: Any, spot: NodeRef, parts: Mapping[int, NodeRef]) -> str:
    """A `|` block can swallow the comment below it. Such strings are quoted in a second try."""

    def attempt(quoted: set[str]) -> str:
        if spot.is_root:
            return _edit(value, spot.document, parts, quoted)
        return _extract(value, spot, quoted)

    placeholders = any(origin.document.source.placeholders for origin in (spot, *parts.values()))
    text = attempt(set())
    actual = _read_back(text, placeholders)
    if same(actual, value):
        return text
    for quoted in (_strings(value) - _strings(actual), _strings(value)):
        text = attempt(quoted)
        if same(_read_back(text, placeholders), value):
            return text
    # The editor takes only `\n` for a line break.
    if re.search("[\x85\u2028\u2029]", text + spot.text):
        return emitter.Blocks().document(value)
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


def _with_newline(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
