"""Where the API server names a field differently from the manifest."""

import re

from krmfn.core.findings import Finding
from krmfn.kube.checks.fields import Context
from krmfn.kube.resource import Field

_INDEX = r"\[\d+\]"
# For a name in a field's path, a pattern for the end of that path and what the server writes.
_SPELLINGS = {
    "accessModes": (rf"(accessModes){_INDEX}", r"\1"),
    "downwardAPI": (rf"(downwardAPI)\.items{_INDEX}([^:]*)", r"\1\2"),
    "gcePersistentDisk": (r"gcePersistentDisk(\.\w+)", r"persistentDisk\1"),
    "httpHeaders": (rf"(httpHeaders){_INDEX}\.name", r"\1"),
    "namespaces": (rf"namespaces{_INDEX}", "namespace"),
    "os": (r"os\.name(?=: Unsupported)", "os"),
    "overhead": (r"overhead(\[[^]]*\])", r"overhead.limits\1"),
    "resizePolicy": (rf"(resizePolicy){_INDEX}\.\w+", r"\1"),
    "scheduling": (rf"scheduling(\.tolerations)({_INDEX}\.\w+)", r"scheduling\1\1\2"),
    "schedulingGates": (rf"(schedulingGates{_INDEX})\.name", r"\1"),
    "serviceAccountToken": (rf"sources{_INDEX}\.serviceAccountToken\.path", "path"),
    "volumeLifecycleModes": (rf"(volumeLifecycleModes){_INDEX}", r"\1"),
    "volumeMounts": (
        rf"(volumeMounts){_INDEX}(\.(mountPropagation|recursiveReadOnly|subPath|subPathExpr))"
        r"(?!.*mutually exclusive$)",
        r"\1\2",
    ),
}


def respell(finding: Finding, _: Field, __: Context) -> Finding:
    """Changes only the message, so the finding still points at the line."""
    message = finding.message
    for name in _SPELLINGS.keys() & finding.field:
        pattern, written = _SPELLINGS[name]
        if (match := re.search(f"{pattern}(?=: )", message)) and ": " not in message[: match.end()]:
            message = message[: match.start()] + match.expand(written) + message[match.end() :]
    return finding._replace(message=message)
