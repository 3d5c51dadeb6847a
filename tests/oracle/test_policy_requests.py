"""A policy sees the same request in krmfn as when kubectl creates, changes or deletes an object."""

import re

import pytest

from support import admission_policy, binding, krmfn, stream, thing, workload, write

pytestmark = pytest.mark.programs

WATCHED = {"watched": "requests"}
SEEN = [
    "request.operation",
    "request.name",
    "request.namespace",
    "request.kind.group + '/' + request.kind.version + ' ' + request.requestKind.kind",
    "request.resource.resource",
    "has(request.subResource)",
    "request.options.kind",
    "[object == null, oldObject == null].map(b, string(b)).join(' ')",
    "object.kind + oldObject.apiVersion",
    "object.metadata.labels",
    "oldObject.metadata.labels",
    "object.metadata.generation",
    "oldObject.metadata.generation",
    "object.metadata.uid == oldObject.metadata.uid",
    "object.metadata.creationTimestamp == oldObject.metadata.creationTimestamp",
    "has(oldObject.metadata.deletionTimestamp)",
    "oldObject.metadata.finalizers",
    "object.spec == oldObject.spec",
    "object.spec.replicas",
    "object.spec.template",
    "oldObject.spec.template",
    "object.spec.clusterIP == oldObject.spec.clusterIP",
    "object.spec.ports",
    "object.data",
    "oldObject.data",
    "object.rules",
    "namespaceObject.metadata.labels",
    "namespaceObject.status.phase",
]
ROLE = {"api_version": "rbac.authorization.k8s.io/v1"}
HERE = "requests"
PAIRS = {
    "Deployment": (
        workload(namespace=HERE, replicas=2, container={"args": ["a"]}),
        workload(namespace=HERE, container={"image": "b"}),
    ),
    "Service": [thing("Service", "a", HERE, spec={"ports": [{"port": n}]}) for n in (80, 81)],
    "Secret": [thing("Secret", "a", HERE, stringData={key: ""}) for key in "ab"],
    "PersistentVolumeClaim": [
        thing(
            "PersistentVolumeClaim",
            "a",
            HERE,
            spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
        )
        for _ in range(2)
    ],
    "ClusterRole": [
        thing("ClusterRole", HERE, **ROLE, rules=[]),
        thing("ClusterRole", HERE, **ROLE),
    ],
    "Namespace": [thing("Namespace", "requests-too") for _ in range(2)],
}


def policy_files():
    """Each validation fails, with a message that shows a value."""
    validations = [
        {"expression": "false", "messageExpression": f"'{at}: %s'.format([{text}])"}
        for at, text in enumerate(SEEN)
    ]
    policy = admission_policy(*validations, name=HERE, resources=["*"])
    policy["spec"]["matchConstraints"]["resourceRules"][0]["operations"] = ["*"]
    bound = binding(HERE, ["Warn"], matchResources={"objectSelector": {"matchLabels": WATCHED}})
    return [thing("Namespace", HERE, metadata={"labels": {"stage": "live"}}), policy, bound]


def shown(text):
    return {SEEN[int(at)]: value for at, value in re.findall(r"(?m)': (\d+): (.*)$", text)}


@pytest.fixture(scope="module")
def server(api_servers):
    server = api_servers("1.34")
    for item in policy_files():
        accepted, answer = server.create(item)
        assert accepted, answer
    probe = ("create", "--dry-run=server", "-f", "-")
    watched = stream(thing("ConfigMap", "a", HERE, metadata={"labels": WATCHED}))
    server.wait_for(lambda: shown(server.kubectl(*probe, stdin=watched).err))
    return server


@pytest.mark.parametrize("kind", PAIRS)
def test_each_operation_shows_the_same_values(server, kind):
    write("policy.yaml", policy_files())
    write("none.yaml", thing("ConfigMap", "unwatched"))
    for name, item in zip(("old", "new"), PAIRS[kind], strict=True):
        metadata = item["metadata"] | {"labels": WATCHED | {name: "yes"}}
        write(f"{name}.yaml", item | {"metadata": metadata})
    steps = {
        "apply -f old.yaml": "old.yaml",
        "delete -f old.yaml --dry-run=server": "none.yaml --before=old.yaml --prune",
        "apply -f new.yaml": "new.yaml --before=old.yaml",
    }
    for for_kubectl, for_krmfn in steps.items():
        theirs = shown(server.kubectl(*for_kubectl.split()).err)
        report = krmfn("validate", "--config=policy.yaml", "--format=json", *for_krmfn.split()).json
        ours = shown("\n".join(result["message"] for result in report["results"]))
        assert len(theirs) > 7
        assert ours == theirs, for_kubectl
