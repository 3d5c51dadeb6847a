"""The error for a patch that cannot be applied."""

from krmfn.core.data import Path

REPLACES_NOTHING = "replaces-nothing"  # A cause: kustomize adds the missing key instead.


class PatchError(Exception):
    """A patch does not apply. `at` is a path in the patch, and `field` one in the object."""

    def __init__(
        self, message: str, at: Path, fix: str = "", field: Path = (), cause: str = ""
    ) -> None:
        super().__init__(message)
        self.at = at
        self.fix = fix
        self.field = field
        self.cause = cause
