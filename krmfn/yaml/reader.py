"""Parses libyaml's events into plain data, and records the position of each value."""

import json
import re
from typing import Any

from yaml import MarkedYAMLError, events
from yaml._yaml import CParser
from yaml.reader import ReaderError

from krmfn.core import limits, rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.yaml import jsontext, scalars
from krmfn.yaml.document import Document, Node
from krmfn.yaml.source import Source

MARKER = re.compile(r"^(?:---|\.\.\.)(?:[ \t]+|$)(?:\r?\n)?|^---\r\n|^%.*\n", re.MULTILINE)
PLACEHOLDER = re.compile(r"\{\{ *\.Namespace *\}\}")

_SECRET_HINTS = r"(?i)kind\W+secrets?\b|stringData|secretGenerator|credentials"
# kubectl and Argo CD split a stream into documents line by line, before they parse any YAML.
_AMBIGUOUS_SEPARATOR = (
    r"(?m)^---(?:#|[^\S \t\r\n]|.*[\x85\u2028\u2029])|[\x85\u2028\u2029](?:---|\.\.\.)"
)
_PROPERTIES = r"(?:\s+|#.*|[&!]\S*)*"
_OPENING = (events.MappingStartEvent, events.SequenceStartEvent)
_CLOSING = (events.MappingEndEvent, events.SequenceEndEvent)
_KEY_NEXT: Any = object()
_UNSEEN: Any = object()
# Most scalars are keys that every document repeats, so each text is typed once.
_PLAIN_VALUES: dict[str, Any] = {}
_VALUE_INDICATORS = (":", ",", "[", "{", "- ", "-\n", "? ")
_SMALL_INPUT = 1 << 16
_MAX_CACHED_VALUES = 50_000


def read(source: Source) -> list[Document]:
    """Returns the non-empty documents. Raises InputError for text that cannot be parsed."""
    # Estimated before parsing, because parsing that many values would exhaust the memory.
    is_large = len(source.text) > _SMALL_INPUT
    if is_large and sum(map(source.text.count, _VALUE_INDICATORS)) > limits.VALUES.value():
        raise limits.VALUES.exceeded("the input seems to have", Place(source.name))
    reader = _Reader(source)
    try:
        reader.run()
    except MarkedYAMLError as error:
        raise _syntax_error(source, error) from None
    except ReaderError as error:
        offset = len(source.text.encode()[: error.position].decode(errors="ignore"))
        message = f"the control character U+{error.character:04X} is not allowed"
        fix = "remove it, or write it as an escape in double quotes"
        raise InputError(rules.YAML_SYNTAX.found(message, source.place(offset), fix)) from None
    return _without_empty(reader.documents)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.documents: list[Document] = []
        self._source = source
        self._anchors: dict[str, Node] = {}
        self._budget: limits.CopyBudget | None = None
        self._text = source.text
        self._masked = False
        if (values := jsontext.split_values(source.text)) is not None:
            source.text, self._text = values, jsontext.masked(values)
            self._masked = self._text != values
        elif (not source.text.isascii() or "---#" in source.text) and (
            separator := re.search(_AMBIGUOUS_SEPARATOR, source.text)
        ):
            message = "kubectl and YAML disagree on whether a new document starts here"
            fix = "put `---` alone on its line, with an ordinary line end; indent any other text"
            raise InputError(rules.YAML_SYNTAX.found(message, source.place(separator.start()), fix))

    def run(self) -> None:  # noqa: C901, PLR0912, PLR0915
        """One loop with no call per scalar: most of a run's time is spent here."""
        next_event: Any = CParser(self._text).get_event
        cached, max_depth, masked = _PLAIN_VALUES, limits.DEPTH.value(), self._masked
        scalar, opening, closing = events.ScalarEvent, _OPENING, _CLOSING
        open_nodes: list[Node] = []
        parent: Any = None
        key: Any = None  # _KEY_NEXT while a mapping waits for a key; None for `<<`.
        key_start = key_end = last_end = 0

        while (event := next_event()) is not None:
            kind = type(event)
            start, end = event.start_mark.index, event.end_mark.index
            if kind is scalar:
                value = event.value
                if event.style or event.tag:
                    if event.tag or masked:
                        value = self._scalar(event)
                elif (value := cached.get(value, _UNSEEN)) is _UNSEEN:
                    value = self._scalar(event)
                if key is _KEY_NEXT and type(value) is str and value != "<<" and not event.anchor:
                    key, key_start, key_end = value, start, end
                    continue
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
                node = self._alias(event, open_nodes)
                last_end = end
            else:
                if kind is events.DocumentStartEvent:
                    self._start_document(start)
                continue

            if event.anchor and node.target is None:
                node.anchor, self._anchors[event.anchor] = event.anchor, node
                self.documents[-1].has_anchors = True
            if key is _KEY_NEXT:
                key, key_start, key_end = self._key(node), start, end
                continue
            if parent is None:
                self.documents[-1].root = node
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

    def _start_document(self, start: int) -> None:
        if self.documents:
            start = self.documents[-1].end = self._text.rfind("\n", 0, start) + 1
        else:
            start = 0
        self.documents.append(Document(self._source, start, len(self.documents)))
        self._anchors = {}

    def _scalar(self, event: Any) -> Any:
        text, start = event.value, event.start_mark.index
        try:
            if event.tag:
                return scalars.tagged(text, event.tag)
            if event.style:
                written = self._source.text[start : event.end_mark.index]
                return json.loads(written) if jsontext.MASK in text else text
            value = scalars.plain(text)
        except ValueError as error:
            raise self._error(str(error), start, "quote it, with no tag") from None
        if scalars.is_ambiguous(text):
            self.documents[-1].has_ambiguous_scalars = True
        elif len(_PLAIN_VALUES) < _MAX_CACHED_VALUES and len(text) < 100:
            _PLAIN_VALUES[text] = value
        return value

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

    def _alias(self, event: Any, open_nodes: list[Node]) -> Node:
        start, name = event.start_mark.index, event.anchor
        target = self._anchors.get(name)
        if target is None:
            fix = f"define &{name} above it in the same document, or quote the value"
            raise self._error(f"the alias *{name} has no anchor", start, fix)
        if target in open_nodes:
            message = f"the alias *{name} is inside its own anchor, which makes a cycle"
            raise self._error(message, start, "write the value out")
        self._budget = self._budget or limits.CopyBudget("aliases")
        value = self._budget.copy(target.value, len(open_nodes), self._source.place(start))
        node = Node(value, start, event.end_mark.index)
        node.target = target
        return node

    def _key(self, node: Node) -> str | None:
        if node.value == "<<" and not node.style and node.target is None:
            return None
        try:
            return scalars.as_key(node.value)
        except ValueError as error:
            templated = self._text.startswith("{{", max(node.start - 1, 0))
            fix = "fill in the {{ }} placeholders first, or quote them" if templated else "quote it"
            raise self._error(str(error), node.start, fix) from None

    def _merge(self, node: Node) -> None:
        entry, merged = node.children[None], node.value.pop(None)
        for mapping in merged if isinstance(merged, list) else [merged]:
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


def _without_empty(documents: list[Document]) -> list[Document]:
    """Drops the empty documents, and attaches their comments to a neighbour."""
    kept: list[Document] = []
    comments = ""
    for document in documents:
        text, root = document.source.text, document.root
        if root.value is None:
            around = text[document.start : root.start], text[root.end : document.end]
            comments += MARKER.sub("", "".join(around)).lstrip()
            continue
        document.index, document.comments_before, comments = len(kept), comments, ""
        document.is_json = root.flow and jsontext.is_json(text[root.start : root.end])
        kept.append(document)
    if kept:
        kept[-1].comments_after = comments
    return kept


def _syntax_error(source: Source, error: Any) -> InputError:
    offset = min(error.problem_mark.index, max(len(source.text) - 1, 0))
    message = error.problem
    if "nesting depth" in message:  # libyaml looks ahead, and hits its own limit first.
        return limits.DEPTH.exceeded("the data is nested", source.place(offset))
    if error.context:
        line = source.place(error.context_mark.index).line if error.context_mark else None
        message += f" {error.context}" + (f" that starts on line {line}" if line else "")
    fix = _likely_fix(source.text, offset)
    return InputError(rules.YAML_SYNTAX.found(message, source.place(offset), fix))


def _likely_fix(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
    if re.search(r"(?m)^(<{7}|>{7}) ", text):
        return "resolve the merge conflict whose markers are in the file"
    if re.match(r" *\t", line):
        return "indent with spaces, not tabs"
    if line.startswith("```"):
        return "remove the Markdown code fence"
    if re.search("(?m)(^ *|[:-])\u00a0", text[: offset + len(line)]):
        return "replace the no-break spaces on or above this line with ordinary ones"
    return ""
