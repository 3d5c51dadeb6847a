"""Carries the comments of text that goes away into the Member's file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from krmfn.core.errors import InputError
from krmfn.yaml import reader
from krmfn.yaml.document import Document
from krmfn.yaml.source import Source

_COMMENT = re.compile(r"(?:^|(?<=[ \t]))#.*")
_FOR_EDITORS = "# yaml-language-server:"


class Comment(NamedTuple):
    text: str
    about: str = ""  # The line that it is on or above, without quotes and indentation.
    is_trailing: bool = False


def of_file(source: Source) -> list[Comment]:
    if "#" not in source.text:
        return []
    try:
        documents = reader.read(source)
    except InputError:  # Such as a generator's input.
        return []
    return list(_in(_masked(source.text, documents), source.text))


def of_document(document: Document) -> list[Comment]:
    text = document.source.text
    around = document.comments_before, document.comments_after
    if "#" not in "".join((text[document.start : document.end], *around)):
        return []
    masked, written = (
        whole[document.start : document.end].join(around)
        for whole in (_masked(text, [document]), text)
    )
    return list(_in(masked, written))


def placed(text: str, comments: Sequence[Comment]) -> str:
    """Puts each comment at the one line that it was about, or else at the top."""
    lines, top = text.splitlines(), []
    plain = list(map(_plain, lines))
    above: dict[int, list[str]] = {}
    # Inside a patch, a comment could become part of a value.
    end = next((index for index, line in enumerate(plain) if line == "patches:"), len(lines))
    for comment in comments:
        if (
            plain[:end].count(comment.about) != 1
            or not lines[at := plain.index(comment.about)][0].isspace()
        ):
            top.append(
                f"# {comment.about}  {comment.text}" if comment.is_trailing else comment.text
            )
        elif comment.is_trailing:
            lines[at] += f"  {comment.text}"
        else:
            indent = len(lines[at]) - len(lines[at].lstrip())
            above.setdefault(at, []).append(" " * indent + comment.text)
    body = (part for index, line in enumerate(lines) for part in (*above.get(index, ()), line))
    return "".join(f"{line}\n" for line in (*top, *body))


def _masked(text: str, documents: Iterable[Document]) -> str:
    """Hides each `#` inside a string, but for a `|` block in a kustomization's patch."""
    characters = list(text)
    for path, leaf in (leaf for document in documents for leaf in document.spot.leaves()):
        if "#" in leaf.text and (path[-1:], leaf.node.style) != (("patch",), "|"):
            characters[leaf.node.start : leaf.node.end] = leaf.text.replace("#", "_")
    return "".join(characters)


def _in(masked: str, text: str) -> Iterator[Comment]:
    waiting: list[str] = []
    for hidden, line in zip(masked.split("\n"), text.split("\n"), strict=True):
        start = found.start() if (found := _COMMENT.search(hidden)) else len(line)
        code, comment = _plain(line[:start]), line[start:].rstrip()
        if code and code != "--":
            yield from (Comment(earlier, code) for earlier in waiting)
            yield from [Comment(comment, code, True)] if comment else ()
            waiting = []
        elif comment and not comment.startswith(_FOR_EDITORS):
            waiting.append(comment)
    yield from map(Comment, waiting)


def _plain(line: str) -> str:
    return re.sub(r"""["']""", "", line).strip().removeprefix("-").strip()
