"""Updates the references to renamed objects, in exactly the fields where kustomize does."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.kube.namespaces import is_kept
from krmfn.kube.resource import Field, Resource

_POD_SPECS = {
    "Pod": "spec",
    "PodTemplate": "template spec",
    "CronJob": "spec jobTemplate spec template spec",
}
_WORKLOADS = "Pod Deployment StatefulSet DaemonSet Job CronJob"
_CONFIGURED = f"{_WORKLOADS} PodTemplate ReplicaSet"
_SCHEDULED = f"{_WORKLOADS} ReplicationController"
_CONTAINERS = "POD containers|initContainers"
_WEBHOOKS = "ValidatingWebhookConfiguration MutatingWebhookConfiguration"
_NGINX = "nginx.ingress.kubernetes.io"

# For the kinds that may be meant: the kinds that refer to them, and the path. Lists are entered.
_REFERENCES = {
    "Deployment ReplicationController ReplicaSet StatefulSet": [
        ("HorizontalPodAutoscaler", "spec scaleTargetRef name"),
    ],
    "ConfigMap": [
        (_CONFIGURED, "POD volumes configMap name"),
        (_CONFIGURED, "POD volumes projected sources configMap name"),
        (_CONFIGURED, f"{_CONTAINERS} env valueFrom configMapKeyRef name"),
        (_CONFIGURED, f"{_CONTAINERS} envFrom configMapRef name"),
        ("Node", "spec configSource configMap"),
        ("Ingress", f"metadata annotations {_NGINX}/fastcgi-params-configmap"),
    ],
    "Secret": [
        (_CONFIGURED, "POD volumes secret secretName"),
        (_CONFIGURED, "POD volumes projected sources secret name"),
        (_CONFIGURED, f"{_CONTAINERS} env valueFrom secretKeyRef name"),
        (_CONFIGURED, f"{_CONTAINERS} envFrom secretRef name"),
        (_CONFIGURED, "POD imagePullSecrets name"),
        ("Service", "POD containers env valueFrom secretKeyRef name"),  # Knative's.
        ("ServiceAccount", "imagePullSecrets name"),
        ("Ingress", "spec tls secretName"),
        ("Ingress", "metadata annotations ingress.kubernetes.io/auth-secret"),
        ("Ingress", f"metadata annotations {_NGINX}/auth-secret|{_NGINX}/auth-tls-secret"),
        ("StorageClass", "parameters secretName|adminSecretName|userSecretName|secretRef"),
        ("PersistentVolume", "spec azureFile secretName"),
    ],
    "ConfigMap Secret": [("Role", "rules resourceNames")],
    "ConfigMap Secret PersistentVolume": [("ClusterRole", "rules resourceNames")],
    "Service": [
        ("StatefulSet", "spec serviceName"),
        ("Ingress", "spec backend serviceName"),
        ("Ingress", "spec defaultBackend service name"),
        ("Ingress", "spec rules http paths backend serviceName"),
        ("Ingress", "spec rules http paths backend service name"),
        ("APIService", "spec service name"),
        (_WEBHOOKS, "webhooks clientConfig service"),
    ],
    "Role ClusterRole": [("RoleBinding ClusterRoleBinding", "roleRef name")],
    "ServiceAccount": [
        ("RoleBinding ClusterRoleBinding", "subjects"),
        (_SCHEDULED, "POD serviceAccountName"),
    ],
    "PersistentVolumeClaim": [(_SCHEDULED, "POD volumes persistentVolumeClaim claimName")],
    "PersistentVolume": [("PersistentVolumeClaim", "spec volumeName")],
    "StorageClass": [
        ("PersistentVolume PersistentVolumeClaim", "spec storageClassName"),
        ("StatefulSet", "spec volumeClaimTemplates spec storageClassName"),
    ],
    "PriorityClass": [(_SCHEDULED, "POD priorityClassName")],
    "ValidatingAdmissionPolicy": [("ValidatingAdmissionPolicyBinding", "spec policyName")],
}


def followed(objects: Sequence[Resource], former: Sequence[Resource]) -> list[Resource]:
    """`former` has each object as it was before a patch renamed it.

    Raises InputError for a reference that could mean two things.
    """
    names = _Names(objects, former)
    updated = []
    for item in objects:
        changed = item
        for kinds, reference in _references(item):
            name = reference["name"] if reference.mapping else reference
            if target := names.meant_by(reference, name, kinds):
                changed = changed.put(name.path, target.name, target.at("metadata", "name").cause())
        updated.append(changed)
    return updated


class _Names:
    def __init__(self, objects: Sequence[Resource], former: Sequence[Resource]) -> None:
        current = {item.original: item for item in objects}
        self._renamed = {(item.kind, item.name) for item in former}
        self._bearers: dict[tuple[str, str], list[Resource]] = {}
        for item in (*former, *objects):
            if item.original in current:
                self._bearers.setdefault((item.kind, item.name), []).append(current[item.original])

    def meant_by(self, reference: Field, name: Field, kinds: Sequence[str]) -> Resource | None:
        keys = filter(self._renamed.__contains__, ((kind, name.text) for kind in kinds))
        bearers = (item for key in keys for item in self._bearers.get(key, ()))
        targets = {item.name: item for item in bearers if _is_in_reach(item, reference)}
        if targets.keys() <= {name.text}:
            return None
        if len(targets) > 1:
            choices = " or ".join(f"{item.kind} {item.name}" for item in targets.values())
            message = f"after a patch that renames, {name.text} could mean {choices}"
        elif reference["kind"].text not in ("", *kinds):
            message = f"kustomize would rename this {reference['kind'].text} with its namesake"
        else:
            return targets.popitem()[1]
        fix = "give the object its final name in its manifest"
        raise InputError(name.breaks(rules.INVALID_TEMPLATE, message, fix))


def _is_in_reach(target: Resource, reference: Field) -> bool:
    """All of a template ends in one namespace, except what it keeps elsewhere."""
    if namespace := reference["namespace"].text:
        return namespace in (target.namespace, target.original.namespace or "default")
    referrer = reference.resource
    if target.kind.startswith("Cluster") or not (is_kept(target) or is_kept(referrer)):
        return True
    return target.namespace == referrer.namespace or bool(reference.mapping)


def _references(item: Resource) -> Iterator[tuple[list[str], Field]]:
    for kinds, steps in _paths(item.kind):
        fields = [item.at()]
        for step in steps:
            fields = [entry for field in fields for key in step for entry in _entries(field[key])]
        is_role = steps[0] == ["roleRef"]
        meant = [kind for kind in kinds if not is_role or kind == item.at("roleRef", "kind").text]
        yield from ((meant, field) for field in fields)


def _entries(field: Field) -> list[Field]:
    return list(field) if isinstance(field.value, list) else [field] if field else []


@cache
def _paths(kind: str) -> list[tuple[list[str], list[list[str]]]]:
    pod = _POD_SPECS.get(kind, "spec template spec")
    return [
        (kinds.split(), [step.split("|") for step in re.sub("^POD", pod, path).split()])
        for kinds, references in _REFERENCES.items()
        for referrers, path in references
        if kind in referrers.split()
    ]
