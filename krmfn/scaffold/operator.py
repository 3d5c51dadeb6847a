"""The manifests that deploy the controller and the webhook."""

import base64
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.files.manifests import objects_in
from krmfn.files.tree import DiskTree
from krmfn.kube import pods
from krmfn.kube.admission.matching import guess_plural
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.repo.platform_config import PlatformConfig, source_files
from krmfn.scaffold import crds
from krmfn.tenancy.templates.loader import BUILT_INS
from krmfn.tenancy.templates.template import MANAGED_KINDS
from krmfn.yaml import source

_MANIFESTS = os.path.join(os.path.dirname(__file__), "files", "operator.yaml")
_MAX_CONFIG_MAP_BYTES = 1 << 20
# The requests that keep a cluster running must not wait for a webhook, or fail with it.
_NOT_ROUTINE = [
    {
        "name": "not-routine",
        "expression": "!(request.resource.resource in ['events', 'leases', 'endpoints', "
        "'endpointslices', 'bindings']) && request.resource.group != 'authorization.k8s.io'",
    },
    {
        "name": "not-the-control-planes-own-records",
        "expression": "request.?subResource.orValue('') == '' || !request.userInfo.groups.exists("
        "g, g in ['system:masters', 'system:serviceaccounts:kube-system'])",
    },
]
_KCL_FILES = (".k", "kcl.mod")


class Installation(NamedTuple):
    image: str
    namespace: str
    exempt: Sequence[str]
    configs: Sequence[str] = ()
    trusted: Sequence[str] = ()
    authority: bytes | None = None  # The CA bundle. If None, cert-manager issues the certificate.
    trusts_kcl: bool = False


def manifests(installation: Installation, config: PlatformConfig) -> list[Data]:
    configs = dict(_config_files(installation.configs))
    files = dict(_repo_files(config)) | configs
    if sum(len(text.encode()) for text in files.values()) > _MAX_CONFIG_MAP_BYTES:
        message = "the templates and policies do not fit in a ConfigMap; name them by address"
        raise UsageError(message)
    keys = {path: _config_map_key(path) for path in files}
    volume_items = [{"key": key, "path": path} for path, key in keys.items()]
    namespace, authority = installation.namespace, installation.authority
    service = {"name": "krmfn-webhook", "namespace": namespace}
    ca_bundle = {"caBundle": base64.b64encode(authority).decode()} if authority else {}
    injection = {"cert-manager.io/inject-ca-from": f"{namespace}/krmfn-webhook"}
    exempt = [*installation.exempt, namespace]
    not_exempt = {"key": NAMESPACE_NAME, "operator": "NotIn", "values": exempt}
    flags = [f"--config=/platform/{path}" for path in configs if not path.endswith(_KCL_FILES)]
    flags += (f"--trust={name}" for name in installation.trusted)
    values = {
        "namespace": namespace,
        "image": installation.image,
        "host": f"krmfn-webhook.{namespace}.svc",
        "files": {keys[path]: text for path, text in files.items()},
        "mounted": {"name": "krmfn", "items": volume_items},
        "restricted": {**pods.RESTRICTED, "readOnlyRootFilesystem": True},
        "configs_digest": _digest(repr(configs)),
        "more_rights": list(_rbac_rules(config)),
        "cluster_flag": [f"--cluster={config.cluster}"] if config.cluster else [],
        "more_flags": [*flags, "--trust-kcl"] if installation.trusts_kcl else flags,
        "injection": {} if authority else injection,
        "mutate": {"service": {**service, "path": "/mutate"}, **ca_bundle},
        "validate": {"service": {**service, "path": "/validate"}, **ca_bundle},
        "not_exempt": {"matchExpressions": [not_exempt]},
        "not_routine": _NOT_ROUTINE,
    }
    items = objects_in(DiskTree(), _MANIFESTS)
    items = [item for item in items if not (authority and item.group == "cert-manager.io")]
    return [*crds.definitions(), *(_substitute(item.data, values) for item in items)]


def _config_map_key(path: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9.-]', '_', path)[-200:]}-{_digest(path)[:6]}"


def _substitute(node: Any, values: Data) -> Any:
    """Replaces each `$name` with its value. In a list, a value that is a list is spliced in."""
    if isinstance(node, dict):
        return {key: _substitute(part, values) for key, part in node.items()}
    if isinstance(node, list):
        parts = (_substitute(part, values) for part in node)
        return [entry for part in parts for entry in (part if isinstance(part, list) else [part])]
    return values[node[1:]] if isinstance(node, str) and node.startswith("$") else node


def _repo_files(config: PlatformConfig) -> Iterator[tuple[str, str]]:
    for path in config.files():
        yield os.path.relpath(path, config.root), source.from_file(path).text


def _config_files(paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A folder keeps its layout, so that a KCLRun in it still finds its program."""
    for number, path in enumerate(paths):
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        for file in source_files(DiskTree(), path):
            name = os.path.relpath(file, folder or ".")
            yield f"webhook/{number}/{name}", source.from_file(file).text


def _rbac_rules(config: PlatformConfig) -> Iterator[Data]:
    """Grants the other kinds of the templates and add-ons, and the ClusterRoles that they bind."""
    templates, spec = config.repo.templates, config.platform.spec
    built_ins = (name for name in BUILT_INS if not templates.check_allowed(name, spec))
    locations = [*filter(os.path.isdir, templates.allowed), *built_ins]
    items = [item for place in locations for item in templates.load(place, spec).possible_objects()]
    others = (item for item in items if item.kind not in MANAGED_KINDS)
    plurals = {(item.group, KubeAPI().plural(item) or guess_plural(item.kind)) for item in others}
    for group, plural in sorted(plurals):
        verbs = ["get", "list", "watch", "create", "patch", "delete"]
        yield {"apiGroups": [group], "resources": [plural], "verbs": verbs}
    roles = (item.at("roleRef") for item in items)
    if bound := sorted({role["name"].text for role in roles if role["kind"].text == "ClusterRole"}):
        cluster_roles = {"apiGroups": [RBAC], "resources": ["clusterroles"]}
        yield {**cluster_roles, "resourceNames": bound, "verbs": ["bind"]}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
