"""What a member may change. It makes no difference whether a field, a patch or a file does it."""

import pytest

from krmfn.kube.resource import Resource
from krmfn.tenancy.guards import rbac
from support import config, json_patch, krmfn, member, stream, thing, write

ENFORCE = "pod-security.kubernetes.io/enforce"
SYNC = "argocd.argoproj.io/sync-options"
DNS = {
    "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "kube-system"}},
    "podSelector": {"matchLabels": {"k8s-app": "kube-dns"}},
}


def patch(kind, *operation):
    return {"patches": [json_patch(kind, operation)]}


def deleted(kind):
    return {"patches": [{"target": {"kind": kind}, "patch": "$patch: delete"}]}


def policy(**spec):
    return thing("NetworkPolicy", "more", spec={"podSelector": {}, **spec})


def from_namespace(name):
    return {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}}


def role(groups, resources, verbs):
    return thing("Role", rules=[{"apiGroups": groups, "resources": resources, "verbs": verbs}])


def binding(name, kind="RoleBinding"):
    role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": name}
    return thing(kind, roleRef=role_ref, subjects=[{"kind": "User", "name": "dev"}])


def verdict(spec=None, workload=None):
    write("members/velo/member.yaml", member(template="builtin:hardened", **(spec or {})))
    if workload:
        write("members/velo/app/more.yaml", workload)
    done = krmfn("build")
    assert done.code == any(rule.startswith("error") for rule in done.rules)
    return sorted(set(done.rules))


@pytest.mark.parametrize(
    ("spec", "rule"),
    [
        ({"quota": {"pods": "1", "secrets": "5"}}, None),
        (patch("ResourceQuota", "replace", "/metadata/name", "renamed"), None),
        (deleted("ResourceQuota"), "quota-weakened"),
        (patch("ResourceQuota", "remove", "/spec/hard/limits.memory"), "quota-weakened"),
        (patch("ResourceQuota", "remove", "/spec/hard/services.nodeports"), "quota-weakened"),
        (
            patch(
                "ResourceQuota",
                "add",
                "/metadata/annotations",
                {"config.kubernetes.io/local-config": "true"},
            ),
            "quota-weakened",
        ),
        (
            patch(
                "ResourceQuota", "add", "/metadata/annotations", {"argocd.argoproj.io/hook": "Skip"}
            ),
            "quota-weakened",
        ),
        (
            patch(
                "ResourceQuota",
                "replace",
                "/spec",
                {"hard": {"pods": "1"}, "scopes": ["BestEffort"]},
            ),
            "quota-weakened",
        ),
        ({"limits": {"max": {"cpu": "2"}, "default": {"cpu": "1"}}}, None),
        (patch("LimitRange", "remove", "/spec/limits/0/default"), None),
        (patch("LimitRange", "remove", "/spec/limits/0/max/cpu"), "limit-range-weakened"),
        (deleted("LimitRange"), "limit-range-weakened"),
        ({"allow": [{"from": "monitoring"}]}, None),
        (patch("NetworkPolicy", "remove", "/spec/ingress"), None),
        (deleted("NetworkPolicy"), "isolation-removed"),
        (
            patch("NetworkPolicy", "replace", "/spec/podSelector", {"matchLabels": {"a": "b"}}),
            "isolation-removed",
        ),
        (patch("NetworkPolicy", "replace", "/spec", {"podSelector": {}}), "isolation-removed"),
        (patch("NetworkPolicy", "add", "/spec/ingress/-", {}), "ingress-opened"),
        (patch("NetworkPolicy", "replace", "/spec/ingress/0/from", []), "ingress-opened"),
        (patch("NetworkPolicy", "remove", "/spec/egress/1/ports"), "egress-opened"),
        (
            {
                "labels": {"team": "a"},
                "annotations": {SYNC: "Prune=false,Delete=confirm,Validate=false"},
            },
            None,
        ),
        ({"labels": {ENFORCE: "baseline"}}, "namespace-weakened"),
        ({"labels": {f"{ENFORCE}-version": "v1.0"}}, "namespace-weakened"),
        ({"labels": {"krmfn.dev/member": "other"}}, "namespace-weakened"),
        ({"annotations": {SYNC: "Prune=confirm"}}, "namespace-weakened"),
        ({"annotations": {SYNC: "Prune=confirm,Delete=confirm,Force=true"}}, "namespace-weakened"),
        ({"annotations": {"krmfn.dev/allow": "[]"}}, "namespace-weakened"),
        (patch("Namespace", "remove", "/metadata/labels"), "namespace-weakened"),
        (deleted("Namespace"), "namespace-weakened"),
        (
            {"owners": [{"kind": "User", "name": "a"}]}
            | patch("Role", "add", "/rules/0/resources/-", "limitranges"),
            "rbac-reaches-guards",
        ),
    ],
)
def test_a_member(spec, rule):
    assert verdict(spec) == ([f"error {rule}"] if rule else [])


@pytest.mark.parametrize(
    ("workload", "rule"),
    [
        (thing("ConfigMap"), None),
        (thing("ConfigMap", namespace="velo"), None),
        (thing("ConfigMap", namespace="gemeinde"), "foreign-namespace"),
        (thing("Namespace", "second"), "foreign-namespace"),
        (thing("ResourceQuota", "member", spec={"hard": {"pods": "99"}}), "duplicate-object"),
        (thing("ResourceQuota", "looser", spec={"hard": {"services.nodeports": "9"}}), None),
        (binding("view", "ClusterRoleBinding"), "cluster-scoped"),
        (thing("ClusterRole", namespace="velo"), "cluster-scoped"),
        (thing("KCLRun", api_version="krm.kcl.dev/v1alpha1"), "function-in-member"),
        (config("SetQuota", hard={"pods": 99}), "function-in-member"),
        (policy(ingress=[{"from": [{"podSelector": {"matchLabels": {"a": "b"}}}]}]), None),
        (policy(ingress=[{"from": [from_namespace("velo"), from_namespace("kube-system")]}]), None),
        (policy(egress=[{"to": [DNS], "ports": [{"port": 53}]}]), None),
        (policy(ingress=[{"ports": [{"port": 80}]}]), "ingress-opened"),
        (policy(ingress=[{"from": [{"namespaceSelector": {}}]}]), "ingress-opened"),
        (policy(ingress=[{"from": [from_namespace("gemeinde")]}]), "ingress-opened"),
        (policy(ingress=[{"from": [{"ipBlock": {"cidr": "10.0.0.0/8"}}]}]), "ingress-opened"),
        (policy(egress=[{"to": [DNS], "ports": [{"port": 53, "endPort": 54}]}]), "egress-opened"),
        (policy(egress=[{}]), "egress-opened"),
        (role(["apps"], ["*"], ["*"]), None),
        (role(["*"], ["*"], ["get", "list"]), None),
        (role([""], ["*"], ["delete"]), "rbac-reaches-guards"),
        (role([""], ["*/status"], ["patch"]), "rbac-reaches-guards"),
        (role(["*"], ["networkpolicies"], ["create"]), "rbac-reaches-guards"),
        (role(["rbac.authorization.k8s.io"], ["clusterroles"], ["bind"]), "rbac-reaches-guards"),
        (binding("view"), None),
        (binding("edit"), "rbac-reaches-guards"),
        (binding("cluster-admin"), "rbac-reaches-guards"),
    ],
)
def test_a_file_beside_the_member(workload, rule):
    assert verdict(workload=workload) == ([f"error {rule}"] if rule else [])


def test_a_guard_that_is_moved_away_is_gone():
    moved = patch("ResourceQuota", "replace", "/metadata/namespace", "other")
    assert verdict(moved) == ["error foreign-namespace", "error quota-weakened"]


def test_allow_covers_only_its_own_ports():
    allow = {"allow": [{"from": "monitoring", "ports": [9090]}]}
    rule = {"from": [from_namespace("monitoring")]}
    assert verdict(allow, policy(ingress=[rule | {"ports": [{"port": 9090}]}])) == []
    assert verdict(allow, policy(ingress=[rule])) == ["error ingress-opened"]


def test_an_unknown_cluster_role_cannot_be_checked():
    assert verdict(workload=binding("operator")) == ["warning cannot-judge"]


def test_the_template_may_do_what_a_member_may_not():
    write("t/all.yaml", [thing("Namespace"), binding("admin"), policy(ingress=[{}])])
    assert krmfn(stdin=stream(member(template="t"))).err == ""
    more = patch("RoleBinding", "add", "/subjects/-", {"kind": "User", "name": "me"})
    assert krmfn(stdin=stream(member(template="t", **more))).rules == ["error rbac-reaches-guards"]


@pytest.mark.programs
def test_the_powerful_cluster_roles_are_those_of_a_new_cluster(cluster):
    def roles():
        return cluster.request("GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles")[1]["items"]

    def is_aggregated():
        rules = {role["metadata"]["name"]: role["rules"] or [] for role in roles()}
        return all(rule in rules["admin"] for rule in rules["system:aggregate-to-edit"])

    cluster.wait_for(is_aggregated)
    powerful = [
        role["metadata"]["name"]
        for role in roles()
        if any(map(rbac.forbidden_power, Resource(role).at("rules")))
    ]
    assert sorted(powerful) == sorted(rbac.POWERFUL_CLUSTER_ROLES)
