"""The functions of a template: Go's own, those of Sprig that need no chance, and Argo CD's."""

import base64
import hashlib
import json
import math
import operator
import posixpath
import re
import zlib
from collections.abc import Callable
from functools import reduce
from typing import Any

from krmfn.core import patterns
from krmfn.core.data import merged
from krmfn.core.errors import InputError
from krmfn.gotemplate import values
from krmfn.gotemplate.values import TemplateError, UnsupportedError, comparable, text_of
from krmfn.yaml import lenient, writer
from krmfn.yaml.source import Source

MOST_CHARACTERS = 4_000_000  # For one template, its intermediate values included.

_KINDS = {dict: "map", list: "slice", str: "string", bool: "bool", int: "int", float: "float64"}


def normalize(name: str) -> str:
    """Argo CD's way to make a DNS name."""
    return re.sub("[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def weight(value: Any) -> int:
    """About the length of its text."""
    if isinstance(value, dict | list):
        return sum(1 + weight(item) for item in (value.values() if type(value) is dict else value))
    return len(value) if isinstance(value, str) else 1


def _within_limit(size: int) -> int:
    if size > MOST_CHARACTERS:
        raise UnsupportedError("so much work")
    return size


def _index(value: Any, *keys: Any) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else value[range(len(value)).index(key)]
    return value


def _print(*items: Any) -> str:
    """There is a space between two values if neither is a string."""
    texts = list(map(text_of, items))
    for at in range(1, len(items)):
        if str not in (type(items[at - 1]), type(items[at])):
            texts[at] = f" {texts[at]}"
    return "".join(texts)


def _printf(form: str, *items: Any) -> str:
    remaining = list(items)

    def verb(match: re.Match[str]) -> str:
        if match[0] == "%%":
            return "%"
        flags, letter, item = match[1], match[2], remaining.pop(0) if remaining else None
        if letter == "v" or (letter, type(item)) in (("s", str), ("t", bool), ("q", str)):
            return f"%{flags}s" % (_quote(item) if letter == "q" else text_of(item))
        if (letter, type(item)) in (("d", int), ("x", int), ("f", float)):
            return match[0] % item
        raise UnsupportedError(f"printf's {match[0]} of this value")

    text = re.sub(r"%([-+0 ]?\d{0,3}(?:\.\d{1,2})?)(.)", verb, form)
    if remaining:
        raise UnsupportedError("printf with extra arguments")
    return text


def _quote(*items: Any) -> str:
    return " ".join(json.dumps(text, ensure_ascii=False) for text in _texts(items))


def _texts(items: Any) -> list[str]:
    listed = items if isinstance(items, list | tuple) else [items]
    return [text_of(item) for item in listed if item is not None]


def _integer(value: Any) -> int:
    is_text = isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,18}", value)
    return int(value) if is_text or isinstance(value, int | float) else 0


def _dig(*arguments: Any) -> Any:
    *keys, default, value = arguments
    for key in keys:
        if key not in dict(value):
            return default
        value = value[key]
    return value


def _indent(width: int, text: str) -> str:
    _within_limit(width * (text.count("\n") + 1))
    return " " * width + text.replace("\n", "\n" + " " * width)


def _replace(old: str, new: str, text: str) -> str:
    _within_limit(text.count(old) * len(new))
    return text.replace(old, new)


def _regex_replace(pattern: str, text: str, replacement: str) -> str:
    _within_limit(len(text) * len(replacement))

    def expand(match: Any) -> str:
        groups = {str(at): group for at, group in enumerate((match[0], *match.groups()))}
        groups |= {"$": "$", **match.groupdict()}
        reference = r"\$(?:(\$|\w+)|\{(\w+)\})"
        return re.sub(reference, lambda name: groups.get(name[1] or name[2]) or "", replacement)

    return patterns.replace_all(pattern, text, expand)


def _slugify(*arguments: Any) -> str:
    *settings, name = arguments
    most = settings[0] if settings else 50
    keeps_words = settings[1] if settings[1:] else True
    slug = re.sub("[^a-z0-9]+", "-", normalize(name)).strip("-")
    if len(slug) <= most:
        return slug
    whole_words = slug[: most + 1].rpartition("-")[0] if keeps_words else ""
    return whole_words or slug[:most]


def _to_json(value: Any) -> str:
    text = json.dumps(values.to_json(value), separators=(",", ":"), ensure_ascii=False)
    return re.sub("[<>&]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _from_yaml(text: str) -> Any:
    try:
        documents = [document.data for document in lenient.documents(Source(text, ""))]
    except InputError as error:
        raise TemplateError(str(error)) from None
    return values.from_json(documents[0]) if documents else None


def _set(mapping: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    mapping[key] = value
    return mapping


def _merge(target: dict[str, Any], *others: dict[str, Any], overwrites: bool = False) -> Any:
    ordered = [target, *others] if overwrites else [*reversed(others), target]
    target.update(reduce(merged, ordered))
    return target


def _fail(message: str) -> None:
    raise TemplateError(message)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda left, right: compare(*comparable(left, right))


def _arithmetic(step: Callable[[int, int], Any]) -> Callable[..., int]:
    return lambda *numbers: (int(reduce(step, map(_integer, numbers))) + 2**63) % 2**64 - 2**63


def _digest(algorithm: str) -> Callable[[str], str]:
    return lambda text: hashlib.new(algorithm, text.encode()).hexdigest()


FUNCTIONS: dict[str, Callable[..., Any]] = {
    # Go
    "eq": lambda left, *others: any(operator.eq(*comparable(left, other)) for other in others),
    **{name: _ordering(getattr(operator, name)) for name in ("ne", "lt", "le", "gt", "ge")},
    "not": operator.not_,
    "len": lambda value: len(value.encode() if isinstance(value, str) else value),
    "index": _index,
    "slice": lambda value, start=0, end=None: value[start:end],
    "print": _print,
    "printf": _printf,
    # Strings
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"\b\w", lambda letter: letter[0].upper(), text),
    "trim": str.strip,
    "trimAll": lambda characters, text: text.strip(characters),
    "trimPrefix": lambda prefix, text: text.removeprefix(prefix),
    "trimSuffix": lambda suffix, text: text.removesuffix(suffix),
    "trunc": lambda count, text: text[:count] if count >= 0 else text[count:],
    "substr": lambda start, end, text: text[max(start, 0) : end if end >= 0 else None],
    "nospace": lambda text: "".join(text.split()),
    "contains": lambda part, text: text.find(part) >= 0,
    "hasPrefix": lambda prefix, text: text.startswith(prefix),
    "hasSuffix": lambda suffix, text: text.endswith(suffix),
    "replace": _replace,
    "quote": _quote,
    "squote": lambda *items: " ".join(f"'{text}'" for text in _texts(items)),
    "cat": lambda *items: " ".join(_texts(items)),
    "indent": _indent,
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "join": lambda separator, items: separator.join(_texts(items)),
    "splitList": lambda separator, text: text.split(separator) if separator else list(text),
    "split": lambda sign, text: {f"_{at}": part for at, part in enumerate(text.split(sign))},
    "regexMatch": lambda pattern, text: bool(patterns.find_all(pattern, text)),
    "regexFind": lambda pattern, text: next(iter(patterns.find_all(pattern, text)), ""),
    "regexReplaceAll": _regex_replace,
    "base": lambda path: posixpath.basename(path.rstrip("/")) or path[:1] or ".",
    "dir": lambda path: posixpath.normpath(posixpath.dirname(path)),
    "clean": posixpath.normpath,
    "ext": lambda path: "".join(re.findall(r"\.[^./]*$", path)),
    # Conversions
    "toString": text_of,
    **dict.fromkeys(("int", "int64", "atoi"), _integer),
    "toJson": _to_json,
    "toYaml": lambda value: writer.write(values.to_json(value), None).removesuffix("\n"),
    **dict.fromkeys(("fromJson", "fromYaml", "fromYamlArray"), _from_yaml),
    "b64enc": lambda text: base64.b64encode(text.encode()).decode(),
    "b64dec": lambda text: base64.b64decode(text).decode(),
    "sha1sum": _digest("sha1"),
    "sha256sum": _digest("sha256"),
    "adler32sum": lambda text: str(zlib.adler32(text.encode())),
    # Defaults
    "default": lambda default, value=None: value or default,
    "empty": operator.not_,
    "coalesce": lambda *items: next(filter(None, items), None),
    "ternary": lambda yes, no, condition: {True: yes, False: no}[condition],
    "kindIs": lambda kind, value: _KINDS.get(type(value), "invalid") == kind,
    "fail": _fail,
    # Lists and maps
    "list": lambda *items: list(items),
    "first": lambda items: items[0] if len(items) else None,
    "last": lambda items: items[-1] if len(items) else None,
    "rest": lambda items: items[1:],
    "initial": lambda items: items[:-1],
    "reverse": lambda items: items[::-1],
    "append": lambda items, item: [*items, item],
    "prepend": lambda items, item: [item, *items],
    "concat": lambda *lists: [item for items in lists for item in items],
    "compact": lambda items: list(filter(None, items)),
    "uniq": lambda items: list({_to_json(item): item for item in items}.values()),
    "without": lambda items, *others: [item for item in items if item not in others],
    "has": lambda item, items: item in (items or ()),
    "sortAlpha": lambda items: sorted(_texts(items)),
    "until": lambda count: list(range(_within_limit(count))),
    "dict": lambda *items: dict(zip(map(text_of, items[::2]), (*items[1::2], ""), strict=False)),
    "get": lambda mapping, key: (mapping or {}).get(key, ""),
    "set": _set,
    "hasKey": lambda mapping, key: key in dict(mapping or {}),
    "keys": lambda *mappings: [key for mapping in mappings for key in sorted(mapping)],
    "pick": lambda mapping, *keys: {key: mapping[key] for key in mapping if key in keys},
    "omit": lambda mapping, *keys: {key: mapping[key] for key in mapping if key not in keys},
    "dig": _dig,
    "merge": _merge,
    "mergeOverwrite": lambda *mappings: _merge(*mappings, overwrites=True),
    # Numbers
    "add": _arithmetic(operator.add),
    "add1": lambda number: _integer(number) + 1,
    "sub": _arithmetic(operator.sub),
    "mul": _arithmetic(operator.mul),
    "div": _arithmetic(operator.truediv),
    "mod": _arithmetic(math.fmod),
    "max": _arithmetic(max),
    "min": _arithmetic(min),
    # Argo CD
    "normalize": normalize,
    "slugify": _slugify,
}
