"""SetNamespace updates what mentions a namespace that moves, and nothing else."""

import pytest

from krmfn.kube import namespaces, references, stream
from support import config, mutate, thing

RBAC = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\n"
VOLUME = "apiVersion: v1\nkind: PersistentVolume\n"
ANNOTATED = "apiVersion: v1\nkind: Node\nmetadata:\n  annotations:\n    "
ADMISSION = "apiVersion: admissionregistration.k8s.io/v1\nkind: Validating"
NOTES = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notes, namespace: NS}\n---\n"
NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: {name: NS}\n---\n"
OBJECTS = [
    VOLUME + "spec: {claimRef: {name: data-db-0, namespace: NS}}",
    VOLUME + "spec: {csi: {nodeStageSecretRef: {name: a, namespace: NS}}}",
    VOLUME + "spec: {azureFile: {secretName: a, secretNamespace: NS}}",
    "apiVersion: storage.k8s.io/v1\nkind: StorageClass\n"
    "parameters: {csi.storage.k8s.io/provisioner-secret-namespace: NS, pool: old}",
    ADMISSION + "AdmissionPolicyBinding\nspec: {paramRef: {name: notes, namespace: NS}}",
    "apiVersion: networking.k8s.io/v1\nkind: IngressClass\nspec: {parameters: {namespace: NS}}",
    "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {namespace: new}\n"
    "spec: {parentRefs: [{name: own}, {name: a, namespace: NS}]}",
    "apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {namespace: new}\n"
    "spec: {dnsNames: [a.NS.svc, a.NS.svc.cluster.local, a.old.example]}",
    RBAC + "subjects: [{kind: User, name: 'system:serviceaccount:NS:a'}]",
    ANNOTATED + "cert-manager.io/inject-ca-from: NS/old",
    ANNOTATED + "config.kubernetes.io/depends-on: "
    "apps/namespaces/shared/Deployment/a, /namespaces/NS/ConfigMap/notes,/Node/a",
    ANNOTATED + "config.kubernetes.io/apply-time-mutation: |\n"
    "      - sourceRef:  # a comment\n          kind: ConfigMap\n          name: notes\n"
    "          namespace: NS\n        token: old",
]
WHOLE_NAMESPACE = [
    RBAC + "subjects: [{kind: Group, name: 'system:serviceaccounts:NS'}]",
    ADMISSION + "WebhookConfiguration\nwebhooks:\n- namespaceSelector:\n    matchExpressions:\n"
    "    - {key: kubernetes.io/metadata.name, values: [kube-system, NS]}\n"
    "    - {key: team, values: [old]}",
    "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {namespace: new}\nspec:\n"
    "  ingress:\n  - from:\n    - namespaceSelector:\n"
    "        matchLabels: {kubernetes.io/metadata.name: NS}",
    "apiVersion: v1\nkind: Pod\nmetadata: {namespace: new}\n"
    "spec: {affinity: {podAffinity: {terms: [{topologyKey: a, namespaces: [NS]}]}}}",
    ANNOTATED + "config.kubernetes.io/depends-on: /namespaces/NS/ConfigMap/elsewhere",
]


def text(moving, mention, namespace, mentioned=None):
    return moving.replace("NS", namespace) + mention.replace("NS", mentioned or namespace) + "\n"


def moved(written):
    items = stream.loads(written)
    return stream.dumps(references.updated(items, namespaces.move(items, "new"), "new", None))


@pytest.mark.parametrize("mention", OBJECTS)
def test_a_reference_follows_its_object(mention):
    assert moved(text(NOTES, mention, "old")) == text(NOTES, mention, "new")


@pytest.mark.parametrize("mention", OBJECTS + WHOLE_NAMESPACE)
def test_a_reference_into_another_namespace_stays(mention):
    both = NAMESPACE + NOTES
    assert moved(text(both, mention, "old", "other")) == text(both, mention, "new", "other")


@pytest.mark.parametrize("mention", WHOLE_NAMESPACE)
def test_a_mention_of_a_whole_namespace_follows_only_the_namespace_itself(mention):
    assert moved(text(NAMESPACE, mention, "old")) == text(NAMESPACE, mention, "new")
    assert moved(text(NOTES, mention, "old")) == text(NOTES, mention, "new", "old")


@pytest.mark.parametrize("value", ["1", "[a]", "{a: b}", "'- ['", "'a: b'", "'[1, sourceRef: 2]'"])
def test_a_malformed_annotation_is_left_alone(value):
    mention = f"{ANNOTATED}config.kubernetes.io/apply-time-mutation: {value}"
    assert moved(text(NOTES, mention, "old")) == text(NOTES, mention, "new")


@pytest.mark.parametrize("written", [{}, {"namespace": "default"}])
def test_a_volume_follows_a_claim_that_had_no_namespace(written):
    volumes = [
        thing("PersistentVolume", name, spec={"claimRef": {"name": name, **written}})
        for name in "ab"
    ]
    setter = config("SetNamespace", namespace="new")
    _, own, other = mutate(setter, [thing("PersistentVolumeClaim"), *volumes]).objects
    assert (own["spec"]["claimRef"], other) == ({"name": "a", "namespace": "new"}, volumes[1])
