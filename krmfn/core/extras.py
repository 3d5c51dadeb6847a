"""The optional dependencies."""

from importlib.util import find_spec

from krmfn.core.errors import UsageError

_MODULES = {"kcl": "kcl_lib", "oci": "requests"}


def require(extra: str, needed_for: str) -> None:
    """Raises UsageError, with the command that installs it, if the extra is not installed."""
    if find_spec(_MODULES[extra]) is None:
        raise UsageError(f'{needed_for} needs the extra "{extra}": pip install "krmfn[{extra}]"')
