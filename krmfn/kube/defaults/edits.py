"""Small edits of encoded structs, in which an empty list or map is left out."""

from collections.abc import Container

from krmfn.core.data import Data, merged


def without(struct: Data, keys: Container[str]) -> Data:
    """Returns the struct without these fields."""
    return {key: value for key, value in struct.items() if key not in keys}


def patched(struct: Data, patch: Data) -> Data:
    """Returns the struct with the patch merged in, at every depth."""
    result: Data = merged(struct, patch)
    return result


def without_annotations(item: Data, keys: Container[str]) -> Data:
    """Returns the object or template without these annotations."""
    kept = without(item["metadata"].get("annotations", {}), keys)
    metadata = without(item["metadata"], ("annotations",))
    return item | {"metadata": metadata | {"annotations": kept} if kept else metadata}
