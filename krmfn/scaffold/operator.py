"""The manifests that deploy the controller and the webhook."""

import base64
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.files.manifests import (
    objects_in,
)
from krmfn.files.tree import DiskTree
from krmfn.kube import pods
from krmfn.kube.admission.matching import guess_plural
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.repo.platform_config import PlatformConfig, source_files
from krmfn.scaffold import crds
from krmfn.yaml import source

_FORM = os.path.join(os.path.dirname(__file__), "files", "operator.yaml")
_LARGEST_CONFIG_MAP = 1 << 20
_ALREADY_GRANTED = (
    "Namespace",
    "ResourceQuota",
    "LimitRange",
    "NetworkPolicy",
    "Role",
    "RoleBinding",
)
# What keeps a cluster going must not wait for a webhook, or fail with it.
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


class Installation(NamedTuple):
    image: str
    namespace: str
    exempt: Sequence[str]
    configs: Sequence[str] = ()
    trusted: Sequence[str] = ()
    authority: bytes | None = None  # With none, cert-manager makes the certificate.
    trusts_kcl: bool = False


def manifests(installation: Installation, config: PlatformConfig | None) -> list[Data]:
    configs = dict(_config_files(installation.configs))
    files = {**(dict(_repo_files(config)) if config else {}), **configs}
    if sum(len(text.encode()) for text in files.values()) > _LARGEST_CONFIG_MAP:
        raise UsageError(
            "the templates and policies do not fit in a ConfigMap; name them by address"
        )
    keys = {
        path: f"{re.sub(r'[^A-Za-z0-9.-]', '_', path)[-200:]}-{_digest(path)[:6]}" for path in files
    }
    namespace, authority = installation.namespace, installation.authority
    service = {"name": "krmfn-webhook", "namespace": namespace}
    trust = {"caBundle": base64.b64encode(authority).decode()} if authority else {}
    exempt = {
        "key": NAMESPACE_NAME,
        "operator": "NotIn",
        "values": [*installation.exempt, namespace],
    }
    values = {
        "namespace": namespace,
        "image": installation.image,
        "host": f"krmfn-webhook.{namespace}.svc",
        "files": {keys[path]: text for path, text in files.items()},
        "mounted": {
            "name": "krmfn",
            "items": [{"key": key, "path": path} for path, key in keys.items()],
        },
        "restricted": {**pods.RESTRICTED, "readOnlyRootFilesystem": True},
        "configs_digest": _digest(repr(configs)),
        "more_rights": list(_rights(config)) if config else [],
        "more_flags": [
            *(
                f"--config=/platform/{path}"
                for path in configs
                if not path.endswith((".k", "kcl.mod"))
            ),
            *(f"--trust={name}" for name in installation.trusted),
            *["--trust-kcl"] * installation.trusts_kcl,
        ],
        "injection": {}
        if authority
        else {"cert-manager.io/inject-ca-from": f"{namespace}/krmfn-webhook"},
        **{
            path: {"service": {**service, "path": f"/{path}"}, **trust}
            for path in ("mutate", "validate")
        },
        "not_exempt": {"matchExpressions": [exempt]},
        "not_routine": _NOT_ROUTINE,
    }
    forms = (
        item
        for item in objects_in(DiskTree(), _FORM)
        if not (authority and item.group == "cert-manager.io")
    )
    return [*crds.definitions(), *(_filled(form.data, values) for form in forms)]


def _filled(form: Any, values: Data) -> Any:
    """In a list, a value that is a list is spliced in."""
    if isinstance(form, dict):
        return {key: _filled(part, values) for key, part in form.items()}
    if isinstance(form, list):
        parts = (_filled(part, values) for part in form)
        return [one for part in parts for one in (part if isinstance(part, list) else [part])]
    return values[form[1:]] if isinstance(form, str) and form.startswith("$") else form


def _repo_files(config: PlatformConfig) -> Iterator[tuple[str, str]]:
    for path in config.files():
        yield os.path.relpath(path, config.root), source.from_file(path).text


def _config_files(paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A folder keeps its layout, so that a KCLRun in it still finds its program."""
    for number, path in enumerate(paths):
        home = path if os.path.isdir(path) else os.path.dirname(path)
        for file in source_files(DiskTree(), path):
            yield (
                f"webhook/{number}/{os.path.relpath(file, home or '.')}",
                source.from_file(file).text,
            )


def _rights(config: PlatformConfig) -> Iterator[Data]:
    """For the further kinds that the templates have, and the ClusterRoles that they bind."""
    templates = config.repo.templates
    folders = filter(os.path.isdir, templates.allowed)
    items = [
        item for folder in folders for item in templates.load(folder, config.platform.spec).objects
    ]
    plurals = {
        (item.group, KubeAPI().plural(item) or guess_plural(item.kind))
        for item in items
        if item.kind not in _ALREADY_GRANTED
    }
    for group, plural in sorted(plurals):
        yield {
            "apiGroups": [group],
            "resources": [plural],
            "verbs": ["list", "watch", "create", "patch", "delete"],
        }
    roles = (item.at("roleRef") for item in items)
    if bound := sorted({role["name"].text for role in roles if role["kind"].text == "ClusterRole"}):
        group = "rbac.authorization.k8s.io"
        yield {
            "apiGroups": [group],
            "resources": ["clusterroles"],
            "resourceNames": bound,
            "verbs": ["bind"],
        }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
