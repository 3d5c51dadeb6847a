"""A template's patches give what the real kustomize makes of them, or an error."""

import json

import pytest

from krmfn.files.tree import DiskTree
from krmfn.tenancy.templates.template import Template
from support import essence, krmfn, member, run, stream, thing, write
from support.templates import COMPONENT

pytestmark = pytest.mark.programs

RBAC = "rbac.authorization.k8s.io"
ADMISSION = "admissionregistration.k8s.io/v1"
VERSIONS = {
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "StorageClass": "storage.k8s.io/v1",
    "PriorityClass": "scheduling.k8s.io/v1",
    "IngressClass": "networking.k8s.io/v1",
    "APIService": "apiregistration.k8s.io/v1",
    "HTTPRoute": "gateway.networking.k8s.io/v1",
    "ValidatingAdmissionPolicy": ADMISSION,
    "ValidatingAdmissionPolicyBinding": ADMISSION,
    "ValidatingWebhookConfiguration": ADMISSION,
    "MutatingWebhookConfiguration": ADMISSION,
}
NAMED = {"name": "old"}
CONTAINERS = [
    {
        "env": [{"valueFrom": {"configMapKeyRef": NAMED, "secretKeyRef": NAMED}}],
        "envFrom": [{"configMapRef": NAMED, "secretRef": NAMED}],
    }
]
POD = {
    **dict.fromkeys(("containers", "initContainers", "ephemeralContainers"), CONTAINERS),
    **dict.fromkeys(("serviceAccountName", "serviceAccount", "priorityClassName"), "old"),
    "imagePullSecrets": [NAMED],
    "volumes": [
        {"configMap": NAMED, "secret": {"secretName": "old"}},
        {"persistentVolumeClaim": {"claimName": "old"}},
        {"projected": {"sources": [{"configMap": NAMED, "secret": NAMED}]}},
    ],
}
BACKEND = {"serviceName": "old", "service": NAMED}
ANNOTATIONS = {
    f"{prefix}ingress.kubernetes.io/{name}": "old"
    for prefix in ("", "nginx.")
    for name in ("auth-secret", "auth-tls-secret", "fastcgi-params-configmap")
}
# Every field by which any kind names another object. Each kind gets all of them.
MENTIONS = {
    "metadata": {"annotations": ANNOTATIONS},
    "spec": {
        **POD,
        "template": {"spec": POD},
        "jobTemplate": {"spec": {"template": {"spec": POD}}},
        **dict.fromkeys(("serviceName", "volumeName", "policyName"), "old"),
        **dict.fromkeys(("storageClassName", "ingressClassName"), "old"),
        **dict.fromkeys(("backend", "defaultBackend"), BACKEND),
        "rules": [{"http": {"paths": [{"backend": BACKEND}]}, "backendRefs": [NAMED]}],
        "tls": [{"secretName": "old"}],
        "azureFile": {"secretName": "old"},
        "scaleTargetRef": NAMED,
        "service": NAMED,
        "configSource": {"configMap": NAMED},
        "volumeClaimTemplates": [{"spec": {"storageClassName": "old"}}],
    },
    "template": {"spec": POD},
    "imagePullSecrets": [NAMED],
    "parameters": dict.fromkeys(
        ("secretName", "adminSecretName", "userSecretName", "secretRef"), "old"
    ),
    "rules": [{"resourceNames": ["other", "old"]}],
    "webhooks": [{"clientConfig": {"service": NAMED}}],
    "subjects": [{"kind": "ServiceAccount", **NAMED}],
    "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", **NAMED},
}
KINDS = [
    *("ConfigMap", "Secret", "ServiceAccount", "Role", "ClusterRole"),
    *("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "DaemonSet"),
    *("PersistentVolume", "PersistentVolumeClaim", "Pod", "PodTemplate", "Job", "CronJob"),
    *("Ingress", "Node", "RoleBinding", "ClusterRoleBinding", *VERSIONS),
]


def rename(kind, old="old", new="new"):
    operations = [{"op": "replace", "path": "/metadata/name", "value": new}]
    return {"target": {"kind": kind, "name": old}, "patch": stream([operations])}


def template(objects, patches):
    copies = json.loads(json.dumps(objects))  # Shared parts would be written as aliases.
    write("template/objects.yaml", [thing("Namespace", "member"), *copies])
    listed = {"resources": ["objects.yaml"], "patches": patches}
    write("template/kustomization.yaml", COMPONENT | listed)
    write("kustomization.yaml", {"namespace": "velo", "components": ["template"]})
    write("member.yaml", member(template="template"))


def agree():
    done = krmfn("generate", "member.yaml")
    assert essence(done.objects) == essence(run("kustomize", "build").objects)
    return done


def binding(role="old", subject=None):
    subjects = [] if subject is None else [{"kind": "ServiceAccount", "name": "old"} | subject]
    reference = {"apiGroup": RBAC, "kind": "Role", "name": role}
    return thing("RoleBinding", roleRef=reference, subjects=subjects)


@pytest.mark.parametrize(
    "kinds",
    [
        "ConfigMap Deployment Service Role ServiceAccount PersistentVolumeClaim StorageClass",
        "Secret StatefulSet ClusterRole PriorityClass IngressClass ValidatingAdmissionPolicy",
        "PersistentVolume ReplicaSet",
        "ReplicationController DaemonSet Job",
    ],
)
def test_renamed_objects_are_followed_in_the_same_fields_as_by_kustomize(kinds):
    """Such objects are not valid, so this asks the template and not a command."""
    referrers = [thing(one, "a", api_version=VERSIONS.get(one), **MENTIONS) for one in KINDS]
    knative = thing("Service", "k", api_version="serving.knative.dev/v1", **MENTIONS)
    renamed = [thing(kind, "old", api_version=VERSIONS.get(kind)) for kind in kinds.split()]
    patches = [rename(kind, new=kind.lower()) for kind in kinds.split()]
    template([*renamed, *referrers, knative], patches)
    theirs = run("kustomize", "build", "template").objects
    ours = [item.data for item in Template("team", "template", DiskTree()).objects]
    assert sorted(map(as_text, ours)) == sorted(map(as_text, theirs))


def as_text(item):
    return json.dumps(item, sort_keys=True)


@pytest.mark.parametrize(
    ("objects", "patches"),
    [
        ([thing("Role", "old"), binding()], [rename("Role")]),
        ([thing("ClusterRole", "old"), binding()], [rename("ClusterRole")]),
        (
            [thing("Role", "old"), binding("between")],
            [rename("Role", new="between"), rename("Role", "between")],
        ),
        (
            [thing("Role", "old"), binding()],
            [
                {
                    "target": {"kind": "Role"},
                    "patch": stream(thing("Role", "new")),
                    "options": {"allowNameChange": True},
                }
            ],
        ),
        *(
            ([thing("ServiceAccount", "old"), binding(subject=where)], [rename("ServiceAccount")])
            for where in ({}, {"namespace": "default"}, {"namespace": "elsewhere"})
        ),
    ],
)
def test_a_binding_follows_its_role_and_its_account(objects, patches):
    template(objects, patches)
    agree()


@pytest.mark.parametrize(
    ("objects", "patches", "message"),
    [
        (
            [thing("Role", "old"), thing("Role", "other"), binding()],
            [rename("Role"), rename("Role", "other", "old")],
            "old could mean Role new or Role old",
        ),
        (
            [thing("ServiceAccount", "old"), binding(subject={"kind": "User"})],
            [rename("ServiceAccount")],
            "kustomize would rename this User",
        ),
    ],
)
def test_a_reference_that_could_mean_two_things_is_refused(objects, patches, message):
    template(objects, patches)
    done = krmfn("generate", "member.yaml")
    assert (done.rules, message in done.err) == (["error invalid-template"], True)


CHANGE = stream(thing("ConfigMap", data={"a": "b"}))


@pytest.mark.parametrize("text", ["# Later.\n", "---\n", "{}\n", "[]\n", f"{CHANGE}---\n{{}}\n"])
def test_a_patch_that_holds_nothing_changes_nothing(text):
    entries = [{"path": "later.yaml"}, {"patch": text}, {"path": "blank.yaml"}]
    unmatched = {"path": "blank.yaml", "target": {"kind": "Secret"}}
    template([thing("ConfigMap")], [*entries, unmatched])
    write("template/later.yaml", text)
    write("template/blank.yaml", "")
    assert set(agree().rules) == {"warning empty-template-file"}


def test_a_blank_inline_patch_is_refused_as_by_kustomize():
    template([], [{"patch": "\n"}])
    assert run("kustomize", "build").code == 1
    assert krmfn("generate", "member.yaml").rules == ["error invalid-patch"]
