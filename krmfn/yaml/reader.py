"""Reads YAML or JSON into documents, by the quickest way that is exact for the text.

`parser` reads any text, and explains every error. `lazy` reads the usual texts several times as
fast, to the same documents, and declines the others.
"""

from krmfn.core import limits
from krmfn.core.findings import Place
from krmfn.yaml import jsontext, lazy
from krmfn.yaml.document import Document
from krmfn.yaml.source import Source

_VALUE_INDICATORS = (":", ",", "[", "{", "- ", "-\n", "? ")
_SMALL_INPUT = 1 << 16


def read(source: Source) -> list[Document]:
    """Returns the non-empty documents. Raises InputError for text that cannot be parsed."""
    # Estimated before parsing, because parsing that many values would exhaust the memory.
    size = len(source.text)
    is_large = size > _SMALL_INPUT and size > limits.VALUES.value()
    if is_large and sum(map(source.text.count, _VALUE_INDICATORS)) > limits.VALUES.value():
        raise limits.VALUES.exceeded("the input seems to have", Place(source.name))
    if not (source.is_embedded or source.text.endswith("\n")):
        source.text += "\n"  # As kubectl does. It is part of the value of a final `|` block.
    if stream := jsontext.split_values(source.text):
        source.text = stream.text
        documents = lazy.json_documents(source, stream)
    else:
        documents = lazy.block_documents(source)
    if documents is not None:
        return documents
    from krmfn.yaml import parser  # PyYAML takes longer to import than most inputs to read.

    return parser.parse(source, is_json=stream is not None)
