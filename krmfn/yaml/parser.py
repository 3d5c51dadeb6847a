"""Parses libyaml's events into plain data, and records the position of each value."""

import json
import re
from bisect import bisect_right
from typing import Any

from yaml import MarkedYAMLError, events
from yaml._yaml import CParser
from yaml.reader import ReaderError

from krmfn.core import limits, rules
from krmfn.core.errors import InputError
from krmfn.yaml import jsontext, obstacles, scalars
from krmfn.yaml.document import Document, Node, without_empty
from krmfn.yaml.obstacles import Obstacle
from krmfn.yaml.source import PLACEHOLDER, Source

_SECRET_HINTS = r"(?i)kind\W+secrets?\b|stringData|secretGenerator|credentials"
# kubectl and Argo CD split a stream into documents line by line, before they parse any YAML.
_AMBIGUOUS_SEPARATOR = (
    r"(?m)^---(?:#|[^\S \t\r\n]|.*[\x85\u2028\u2029])|[\x85\u2028\u2029](?:---|\.\.\.)"
)
_PROPERTIES = r"(?a)(?:\s+|#.*|[&!]\S*)*"
_OPENING = (events.MappingStartEvent, events.SequenceStartEvent)
_CLOSING = (events.MappingEndEvent, events.SequenceEndEvent)
_KEY_NEXT: Any = object()
_UNSEEN: Any = object()
_MAX_ATTEMPTS = 8


def parse(source: Source, *, is_json: bool = False) -> list[Document]:
    """Returns the non-empty documents. Raises InputError for text that cannot be parsed."""
    if is_json:
        return _parse(source, jsontext.masked(source.text), is_json=True)
    if (not source.text.isascii() or "---#" in source.text) and (
        separator := re.search(_AMBIGUOUS_SEPARATOR, source.text)
    ):
        message = "kubectl and YAML disagree on whether a new document starts here"
        fix = "put `---` alone on its line, with an ordinary line end; indent any other text"
        raise InputError(rules.YAML_SYNTAX.found(message, source.place(separator.start()), fix))
    return _parse(source, source.text)


def parse_apart(texts: list[str]) -> list[Document] | None:
    """Parses documents out of their file. Returns None if anything is wrong with one of them."""
    source = Source("".join(texts), "")
    try:
        documents = _parse(source, source.text, attempt=_MAX_ATTEMPTS)
    except InputError:
        return None
    are_whole = [document.end - document.start for document in documents] == list(map(len, texts))
    return documents if are_whole and not any(one.obstacle for one in documents) else None


def _parse(source: Source, text: str, *, is_json: bool = False, attempt: int = 1) -> list[Document]:
    """Parses `text`, which is the source's, except for masks."""
    reader = _Reader(source, text, is_json=is_json)
    try:
        reader.run()
    except MarkedYAMLError as error:
        from krmfn.yaml import masks, syntax

        may_retry = attempt < _MAX_ATTEMPTS and not is_json and masks.can_mask(source.text)
        if may_retry and (masked := masks.masked(text, error)) != text:
            return _parse(source, masked, attempt=attempt + 1)
        raise syntax.explain(source, error) from None
    except ReaderError as error:
        from krmfn.yaml import syntax

        raise syntax.control_character(source, text, error) from None
    documents = without_empty(reader.documents)
    for document in documents:
        root = document.root
        document.is_flow = root.flow
        document.is_json = root.flow and jsontext.is_json(source.text[root.start : root.end])
    if documents and not is_json:
        _note_obstacles(documents, [*reader.obstacles, *obstacles.in_lines(source.text)])
    return documents


class _Reader:
    def __init__(self, source: Source, text: str, *, is_json: bool) -> None:
        self.documents: list[Document] = []
        self.obstacles: list[tuple[int, Obstacle]] = []
        self._source = source
        self._text = text
        self._is_json = is_json
        self._is_masked = text != source.text
        self._open_nodes: list[Node] = []
        self._anchors: dict[str, Node] = {}
        self._budget: limits.CopyBudget | None = None

    def run(self) -> None:  # noqa: C901, PLR0912, PLR0915
        """One loop with no call per scalar: most of a run's time is spent here."""
        next_event: Any = CParser(self._text).get_event
        cached, max_depth, open_nodes = scalars.KNOWN, limits.DEPTH.value(), self._open_nodes
        inspects_quoted = self._is_masked or "\\/" in self._text
        scalar, opening, closing = events.ScalarEvent, _OPENING, _CLOSING
        parent: Any = None
        key: Any = None  # _KEY_NEXT while a mapping waits for a key; None for `<<`.
        key_start = key_end = last_end = 0

        while (event := next_event()) is not None:
            kind = type(event)
            start, end = event.start_mark.index, event.end_mark.index
            if kind is scalar:
                value = event.value
                if event.style or event.tag:
                    if event.tag or inspects_quoted:
                        value = self._scalar(event)
                elif (value := cached.get(value, _UNSEEN)) is _UNSEEN:
                    value = self._scalar(event)
                if key is _KEY_NEXT and type(value) is str and value != "<<" and not event.anchor:
                    key, key_start, key_end = value, start, end
                    continue
                if start == end and self._lacks_colon(start):
                    start = end = key_end
                node = Node(value, start, end)
                if event.style:
                    node.style = event.style
                last_end = end
            elif kind in opening:
                if len(open_nodes) >= max_depth:
                    raise limits.DEPTH.exceeded("the data is nested", self._source.place(start))
                node = self._collection(event, start)
                if node.flow and (name := self._placeholder(start, next_event)):
                    node, last_end = name, name.end
            elif kind in closing:
                node = open_nodes.pop()
                # A block collection's end mark lies behind the next key's comments.
                node.end = last_end = end if node.flow and end > start else last_end
                if node.flow and self._text.find("\n", node.start, last_end) >= 0:
                    self.documents[-1].has_brackets_over_lines = True
                if kind is events.MappingEndEvent and None in node.children:
                    self._merge(node)
                parent = open_nodes[-1] if open_nodes else None
                key = _KEY_NEXT if parent and type(parent.value) is dict else None
                continue
            elif kind is events.AliasEvent:
                node = self._alias(event)
                last_end = end
            else:
                if kind is events.DocumentStartEvent:
                    self._start_document(start, event.tags or {})
                elif kind is events.DocumentEndEvent and self._budget:
                    self.obstacles += obstacles.in_aliases(self.documents[-1])
                continue

            if event.anchor and node.target is None:
                node.anchor, self._anchors[event.anchor] = event.anchor, node
                self.documents[-1].has_anchors = True
            if key is _KEY_NEXT:
                key, key_start, key_end = self._key(node, event), start, end
                continue
            if parent is None:
                self.documents[-1].root, self.documents[-1].value = node, node.value
            elif type(parent.value) is list:
                parent.value.append(node.value)
                parent.children.append(node)
            else:
                if key in parent.children:
                    raise self._duplicate(key, key_start, parent.children[key])
                node.key_start, node.key_end = key_start, key_end
                parent.value[key], parent.children[key] = node.value, node
                key = _KEY_NEXT
            if node.children is not None:
                open_nodes.append(node)
                parent, key = node, _KEY_NEXT if type(node.value) is dict else None

    def _start_document(self, start: int, handles: dict[str, str]) -> None:
        # kubectl never applies a directive, which matters unless it only renames local tags.
        if any(
            name != "!" or scalars.CORE_TAGS.startswith(to[:18]) for name, to in handles.items()
        ):
            self.obstacles.append((start, obstacles.TAG_HANDLE))
        if self.documents:
            start = self.documents[-1].end = self._text.rfind("\n", 0, start) + 1
        else:
            start = 0
        self.documents.append(Document(self._source, start, len(self._text)))
        self._anchors = {}

    def _lacks_colon(self, offset: int) -> bool:
        """Whether this empty value is that of a lone `? key`. libyaml puts it at the next key."""
        parent = self._open_nodes[-1] if self._open_nodes else None
        is_in_block = parent is not None and type(parent.value) is dict and not parent.flow
        return is_in_block and self._text[offset - 1] != ":"

    def _scalar(self, event: Any) -> Any:
        text, start, end = event.value, event.start_mark.index, event.end_mark.index
        if self._is_json and jsontext.MASK in text:
            return json.loads(self._source.text[start:end])
        if self._is_masked and not self._is_json:
            from krmfn.yaml import masks

            text = masks.unmasked(text, event.style)
        if (event.style or event.tag or "?" in text) and (obstacle := self._obstacle(event)):
            self.obstacles.append((start, obstacle))
        try:
            if event.tag:
                return scalars.tagged(text, event.tag)
            if event.style:
                return text
            value = scalars.remembered(text)
        except ValueError as error:
            raise self._error(str(error), start, "quote it, with no tag") from None
        if scalars.is_ambiguous(text):
            self.documents[-1].has_ambiguous_scalars = True
        return value

    def _obstacle(self, scalar: Any) -> Obstacle | None:
        start, end = scalar.start_mark.index, scalar.end_mark.index
        if scalar.style == '"' and "\\/" in self._text[start:end].replace("\\\\", ""):
            return obstacles.ESCAPED_SLASH
        if scalar.style or not (self._open_nodes and self._open_nodes[-1].flow):
            return None
        if "?" in scalar.value:
            return obstacles.QUESTION_MARK
        is_cut_off = not scalar.value and self._text.startswith(",", end)
        return obstacles.TAG_BEFORE_COMMA if is_cut_off else None

    def _collection(self, event: Any, start: int) -> Node:
        is_mapping = type(event) is events.MappingStartEvent
        node = Node({} if is_mapping else [], start, start)
        node.children = {} if is_mapping else []
        node.body = start
        if event.flow_style:
            node.flow = True
        if event.anchor or event.tag:
            if is_mapping:
                node.body = event.end_mark.index - 1 if node.flow else event.end_mark.index
            elif properties := re.compile(_PROPERTIES).match(self._text, start):
                node.body = event.end_mark.index - 1 if node.flow else properties.end()
        return node

    def _placeholder(self, start: int, next_event: Any) -> Node | None:
        """To YAML it is a mapping whose key is a mapping, which takes six more events."""
        if not (self._source.placeholders and (match := PLACEHOLDER.match(self._text, start))):
            return None
        for _ in range(6):
            next_event()
        return Node(match[0], start, match.end())

    def _alias(self, event: Any) -> Node:
        start, name = event.start_mark.index, event.anchor
        target = self._anchors.get(name)
        if target is None:
            fix = f"define &{name} above it in the same document, or quote the value"
            raise self._error(f"the alias *{name} has no anchor", start, fix)
        if target in self._open_nodes:
            message = f"the alias *{name} is inside its own anchor, which makes a cycle"
            raise self._error(message, start, "write the value out")
        self._budget = self._budget or limits.CopyBudget("aliases")
        value = self._budget.copy(target.value, len(self._open_nodes), self._source.place(start))
        node = Node(value, start, event.end_mark.index)
        node.target = target
        return node

    def _key(self, node: Node, event: Any) -> str | None:
        is_scalar = type(event) is events.ScalarEvent
        if is_scalar and node.value == "<<" and scalars.is_merge(event.tag, event.style):
            return None
        try:
            return scalars.as_key(node.value, event.value if is_scalar else "")
        except ValueError as error:
            templated = self._text.startswith("{{", max(node.start - 1, 0))
            fix = "fill in the {{ }} placeholders first, or quote them" if templated else "quote it"
            raise self._error(str(error), node.start, fix) from None

    def _merge(self, node: Node) -> None:
        entry, merged = node.children[None], node.value.pop(None)
        self.documents[-1].has_merges = True
        for mapping in merged if isinstance(entry.children, list) else [merged]:
            if not isinstance(mapping, dict):
                message = "`<<` takes a mapping or a list of mappings"
                raise self._error(message, entry.start, "name a mapping's anchor")
            for key, value in mapping.items():
                explicit = node.children.get(key)
                if explicit and explicit.key_start < entry.key_start:
                    message = f'"{key}" is set here and again by the `<<` below it'
                    fix = "move `<<` to the top of the mapping, so that this key wins in every tool"
                    place = self._source.place(explicit.key_start)
                    raise InputError(rules.YAML_DUPLICATE_KEY.found(message, place, fix))
                node.value.setdefault(key, value)

    def _duplicate(self, key: str | None, start: int, first: Node) -> InputError:
        line = self._source.place(first.key_start).line
        also = f"; the first is on line {line}" if line else ""
        message = f'duplicate key "{"<<" if key is None else key}"{also}'
        lacks_separator = key in ("apiVersion", "kind")
        fix = "if this starts another object, put a line `---` above it" if lacks_separator else ""
        return InputError(rules.YAML_DUPLICATE_KEY.found(message, self._source.place(start), fix))

    def _error(self, message: str, offset: int, fix: str) -> InputError:
        if re.search(_SECRET_HINTS, self._text):
            # An unquoted password can look like an alias or a tag, and must not be printed.
            message, fix = "this value cannot be read", "quote it"
        return InputError(rules.YAML_SYNTAX.found(message, self._source.place(offset), fix))


def _note_obstacles(documents: list[Document], found: list[tuple[int, Obstacle]]) -> None:
    """Gives each document its first obstacle. That of an empty document goes to a neighbour."""
    starts_as_json = bool(found) and documents[0].source.text.lstrip().startswith("{")
    for offset, obstacle in sorted(found):
        index = bisect_right(documents, offset, key=lambda document: document.end)
        document = documents[min(index, len(documents) - 1)]
        # At the start of a file, kubectl reads JSON with a parser of its own.
        is_json = document.is_json and not document.start and starts_as_json
        if not (document.obstacle or (is_json and obstacle is obstacles.ESCAPED_SLASH)):
            message, place = f"kubectl cannot read {obstacle.what}", document.source.place(offset)
            document.obstacle = rules.YAML_SYNTAX.found(message, place, obstacle.fix)
