from krmfn.core.data import Path

REPLACES_NOTHING = "replaces-nothing"  # A cause: kustomize adds the missing key instead.


class PatchError(Exception):
    """A patch does not fit an object. `at` leads into the patch, and `field` into the object."""

    def __init__(
        self, message: str, at: Path, fix: str = "", field: Path = (), cause: str = ""
    ) -> None:
        super().__init__(message)
        self.at = at
        self.fix = fix
        self.field = field
        self.cause = cause
