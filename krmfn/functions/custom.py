"""A team's own Python. It is kept from changing its input, and from ending in a traceback."""

import copy
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import NamedTuple

from krmfn.config import extensions
from krmfn.config.kinds import MODES, Mode
from krmfn.core import bundled, rules
from krmfn.core.data import Data, same
from krmfn.core.errors import InputError, KrmfnError
from krmfn.core.findings import Place
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.resource import Resource


class Function(NamedTuple):
    """What a package registers under `krmfn.functions`. The entry's name is the config's kind.

    `schema` is the JSON Schema of `spec`. The first of `modes` is the default.
    """

    run: Callable[[ResourceList], ResourceList]
    schema: Data | None = None
    modes: tuple[Mode, ...] = (*MODES[1:], MODES[0])

    @property
    def description(self) -> str:
        text = (self.schema or {}).get("description") or self.run.__doc__ or ""
        return text.strip().partition("\n")[0]


def registered(kind: str) -> Function | None:
    if kind not in extensions.names(extensions.FUNCTIONS):
        return None
    found = extensions.load(extensions.FUNCTIONS, kind)
    return found if isinstance(found, Function) else Function(found)


def call(function: Function, resource_list: ResourceList) -> ResourceList:
    """The function gets copies, so a change in place is a change like any other."""
    copies = [item.edited(copy.deepcopy(item.data)) for item in resource_list.items]
    originals = dict(zip(copies, resource_list.items, strict=True))
    with contained(getattr(function.run, "__name__", "the function")):
        answer = function.run(resource_list._replace(items=copies))
        if not isinstance(answer, ResourceList):
            raise TypeError("it must return resource_list.answer(items, findings)")
        items = [_settled(item, originals.get(item)) for item in answer.items]
    return answer._replace(items=items)


@contextmanager
def contained(name: str) -> Iterator[None]:
    """What the code prints goes to stderr, because stdout is the answer."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KrmfnError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith(bundled.PACKAGE + os.sep)]
        own = [frame for frame in own if not frame.filename.endswith("contextlib.py")]
        place = Place(own[-1].filename, own[-1].lineno) if own else None
        message = f"{name} failed: {type(error).__name__}: {error}"
        raise InputError(rules.FUNCTION_FAILED.found(message, place)) from None


def _settled(item: Resource, original: Resource | None) -> Resource:
    if original and same(original.data, item.data):
        return original
    return item.edited(json.loads(json.dumps(item.data, allow_nan=False)))
