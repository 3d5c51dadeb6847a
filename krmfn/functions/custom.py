"""Runs a team's own Python, so that it cannot change its input or end in a traceback."""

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
    loaded = extensions.load(extensions.FUNCTIONS, kind)
    return loaded if isinstance(loaded, Function) else Function(loaded)


def call(function: Function, resource_list: ResourceList) -> ResourceList:
    """The function gets copies, so a change in place is a change like any other."""
    copies = [item.edited(copy.deepcopy(item.data)) for item in resource_list.items]
    originals = dict(zip(copies, resource_list.items, strict=True))
    with contained(getattr(function.run, "__name__", "the function")):
        answer = function.run(resource_list._replace(items=copies))
        if not isinstance(answer, ResourceList):
            raise TypeError("it must return resource_list.answer(items, findings)")
        items = [_normalized(item, originals.get(item)) for item in answer.items]
    return answer._replace(items=items)


@contextmanager
def contained(name: str) -> Iterator[None]:
    """Turns exceptions into findings, and sends prints to stderr: stdout is for the response."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KrmfnError:
        raise
    except (Exception, SystemExit) as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith(bundled.PACKAGE + os.sep)
            and not frame.filename.endswith("contextlib.py")
        ]
        place = Place(frames[-1].filename, frames[-1].lineno) if frames else None
        message = f"{name} failed: {type(error).__name__}: {error}"
        raise InputError(rules.FUNCTION_FAILED.found(message, place)) from None


def _normalized(item: Resource, original: Resource | None) -> Resource:
    if original and same(original.data, item.data):
        return original
    return item.edited(json.loads(json.dumps(item.data, allow_nan=False)))
