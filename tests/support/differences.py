"""Compares a modelled object with the one that a real API server has."""

from krmfn.core.data import dig, format_path, put
from krmfn.kube.defaults import assigned
from krmfn.kube.resource import Resource


def differences(ours, theirs, path=()):
    if type(ours) is dict and type(theirs) is dict:
        for key in ours.keys() | theirs.keys():
            yield from differences(ours.get(key, ...), theirs.get(key, ...), (*path, key))
    elif type(ours) is list and type(theirs) is list and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, (*path, index))
    elif ours != theirs or (type(ours) is bool) != (type(theirs) is bool):
        yield f"{format_path(path)}: ours {ours!r}, the server's {theirs!r}"


def compare(item, ours, theirs):
    """A stand-in takes the server's value, which must be there."""
    for path in assigned.paths(ours, item):
        if type(real := dig(theirs, *path)) is type(dig(ours, *path)):
            ours = put(ours, path, real)
    # The request's URL gives the namespace.
    ignored = {"managedFields": None} | ({} if Resource(item).namespace else {"namespace": None})
    ours, theirs = (data | {"metadata": data["metadata"] | ignored} for data in (ours, theirs))
    return differences(ours, theirs)
