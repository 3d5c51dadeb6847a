"""Decodes, defaults and encodes built-in structs, by a plan that is made once for each."""

from functools import partial
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import derived, fixed
from krmfn.kube.defaults.encoding import Encoding
from krmfn.kube.defaults.leaves import LEAVES, ZEROS, Decode

_MICRO_TIMES = ("acquireTime", "eventTime", "lastObservedTime", "renewTime")
# OpenAPI gives these no type, as each is either a schema or something else.
_SCHEMA_OR_ELSE = ("additionalItems", "additionalProperties", "items")
_JSON_SCHEMA = "apiextensions.v1.JSONSchemaProps"


class _Plan(NamedTuple):
    fields: dict[str, tuple[Decode, bool]]  # With whether an empty value is kept.
    absent: Data  # What is written for the fields that are not given.
    derive: derived.Derive | None


class Codec:
    """The round trip of one API server. Results share their constant parts."""

    def __init__(self, api: KubeAPI) -> None:
        self._api = api
        self._encoding = Encoding(api.schema, api.minor)
        self._plans: dict[str, _Plan] = {}

    @staticmethod
    def of(api: KubeAPI) -> "Codec":
        """Returns the codec of this API's schema."""
        cache = api.schema.field_rules
        if Codec not in cache:
            cache[Codec] = Codec(KubeAPI(schema=api.schema))
        codec: Codec = cache[Codec]
        return codec

    def struct(self, value: Data, name: str) -> Data:
        """Returns a struct as the server has it."""
        fields, absent, derive = self._plans.get(name) or self._plan(name)
        result = absent.copy()
        for key, given in value.items():
            if key in fields:
                decode, keeps_empty = fields[key]
                entry = decode(given)
                if entry or (keeps_empty and entry is not None):
                    result[key] = entry
        return derive(result, self._api) if derive else result

    def _plan(self, struct: str) -> _Plan:
        fields, absent = {}, {}
        published = self._api.schema.defaults.get(struct, {})
        defaults = {key: value for key, value in published.items() if value}
        defaults |= fixed.defaults_of(struct)
        for key, kind in self._api.schema.structs[struct].items():
            decode = self._field_decoder(struct, key, kind)
            fields[key] = (decode, self._encoding.is_pointer(struct, key))
            if key in defaults:
                absent[key] = decode(defaults[key])
            elif self._encoding.is_written(struct, key):
                absent[key] = decode(self._encoding.zero(struct, key))
        plan = self._plans[struct] = _Plan(fields, absent, derived.BY_STRUCT.get(struct))
        return plan

    def _field_decoder(self, struct: str, key: str, kind: str) -> Decode:
        if struct == _JSON_SCHEMA and key in _SCHEMA_OR_ELSE:
            return self._schema_or_else
        if kind == "time" and key in _MICRO_TIMES:
            return LEAVES["micro-time"]
        if kind == "{}quantity" and struct.startswith("core."):
            return partial(_map, LEAVES["resource-amount"], "0")
        return self._decoder(kind)

    def _decoder(self, kind: str) -> Decode:
        if kind[0] in "[{":
            inner = kind[2:]
            zero = {} if inner in self._api.schema.structs else ZEROS.get(inner)
            return partial(_list if kind[0] == "[" else _map, self._decoder(inner), zero)
        return LEAVES.get(kind) or (
            lambda value: self.struct(value, kind) if type(value) is dict else None
        )

    def _schema_or_else(self, value: Any) -> Any:
        return self.struct(value, _JSON_SCHEMA) if type(value) is dict else value


def _list(decode: Decode, zero: Any, value: Any) -> list[Any] | None:
    if type(value) is not list:
        return None
    return [decode(zero) if (entry := decode(given)) is None else entry for given in value]


def _map(decode: Decode, zero: Any, value: Any) -> Data | None:
    if type(value) is not dict:
        return None
    return {
        key: decode(zero) if (entry := decode(given)) is None else entry
        for key, given in value.items()
    }
