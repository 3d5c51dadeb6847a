"""What reaches past a member's namespace is a warning, and an error in a repo from `init`."""

import sys
from pathlib import Path

import pytest
import yaml

from krmfn.core import rules
from krmfn.core.settings import Settings
from krmfn.krm.results import as_result
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.resource import Resource
from krmfn.kube.state import ClusterState
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import guards
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant
from support import binding, config, json_patch, krmfn, member, run, stream, thing, workload, write
from support.isolation import (
    ORDINARY,
    OVERREACHING,
    RBAC,
    cilium,
    custom,
    flux,
    ingress,
    monitor,
    pod,
    readers,
    rollout,
    secured,
    service,
)

ISOLATION = {rule.id for rule in rules.BY_TOPIC["Isolation"]}
CASES = [(rule, objects) for rule, listed in OVERREACHING.items() for objects in listed]
ABOUT_THE_API = ("unknown-kind", "assumed", "deprecated-api", "field-dropped")
ENFORCE = "pod-security.kubernetes.io/enforce"
NODES = "scheduler.alpha.kubernetes.io/node-selector"


@pytest.fixture
def found(run_json):
    """Builds the member velo, and returns its findings, except those `ABOUT_THE_API`."""

    def build(objects=(), **spec):
        write("members/velo/member.yaml", member(**spec))
        write("members/velo/more.yaml", objects or thing("ConfigMap"))
        results = run_json("build")["results"] or ()
        return [one for one in results if one["tags"]["rule"] not in ABOUT_THE_API]

    return build


def said(results):
    return [f"{result['severity']} {result['tags']['rule']}" for result in results]


def said_of_stored(**spec):
    """As the controller and the webhook see a Member: with no text."""
    _, findings = PlatformConfig(".", Settings()).evaluate(Resource(member(**spec)), "krmfn-system")
    return said(map(as_result, findings))


def template(*objects, **metadata):
    """Writes a template with no guards but these, and returns a Member's fields for it."""
    write("templates/own/all.yaml", [thing("Namespace", "member", metadata=metadata), *objects])
    return {"template": "../../templates/own"}


@pytest.mark.parametrize(("rule", "objects"), CASES)
def test_a_way_out_of_the_namespace_is_a_warning(found, rule, objects):
    assert said(found(objects)) == [f"warning {rule}"]


@pytest.mark.parametrize("objects", ORDINARY)
def test_an_ordinary_object_passes(found, objects):
    assert found(objects) == []


@pytest.mark.parametrize(("rule", "objects"), CASES[::4])
def test_what_the_template_brings_is_not_blamed(found, rule, objects):
    isolating = thing("NetworkPolicy", "own", spec={"podSelector": {}})
    fields = template(isolating, *([objects] if isinstance(objects, dict) else objects))
    assert found(thing("Secret"), **fields) == []


def test_init_makes_each_warning_an_error(found):
    assert krmfn("init", ".").code == 0
    severities = yaml.safe_load(Path("platform.yaml").read_text())["spec"]["severities"]
    warnings = {name for name in ISOLATION if rules.BY_ID[name].severity == "warning"}
    assert {severities.get(name) for name in warnings} == {"error"}
    assert said(found(pod(hostPID=True), template="../../templates/member")) == [
        "error host-access"
    ]


def test_each_rule_allows_an_exception(found):
    exceptions = [
        {"member": "velo", "rule": name, "reason": "agreed", "until": "2999-01-01"}
        for name in sorted(ISOLATION - {"own-hostname-twice"})
    ]
    write("platform.yaml", config("Platform", exceptions=exceptions))
    assert said(found(pod(hostPID=True))) == ["info host-access"]


def test_each_setting_of_a_pod_is_reported_at_its_own_field(found):
    results = found(pod({"securityContext": {"privileged": True}}, hostNetwork=True))
    assert sorted(result["field"]["path"] for result in results) == [
        "spec.template.spec.containers[0].securityContext.privileged",
        "spec.template.spec.hostNetwork",
    ]


@pytest.mark.parametrize(
    ("level", "objects", "expected"),
    [
        ("baseline", secured(privileged=True), ["error not-admitted"]),
        ("baseline", rollout(hostPID=True), ["warning custom-pods-refused"]),
        ("restricted", rollout(), ["warning custom-pods-refused"]),
        ("baseline", rollout(), []),
        ("privileged", secured(privileged=True), []),
    ],
)
def test_the_templates_pod_security_level_decides(found, level, objects, expected):
    assert said(found(objects, **template(labels={ENFORCE: level}))) == expected


def borrowing(replicas):
    reference = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "fill"}
    borrower = custom("Rollout", "argoproj.io/v1alpha1", replicas=replicas, workloadRef=reference)
    return [borrower, workload(replicas=0)]


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        (rollout(replicas=500), "exceeded quota"),
        (borrowing(500), "exceeded quota"),
        (rollout({"resources": {"limits": {"memory": "500Gi"}}}), "maximum memory usage"),
        (borrowing(2), None),
    ],
)
def test_the_pods_of_a_custom_kind_must_fit(found, objects, reason):
    results = found(objects)
    assert said(results) == ["warning custom-pods-refused"] * bool(reason)
    assert all(reason in result["message"] for result in results)


def test_an_owner_that_stands_for_everyone_is_reported_at_the_member(found):
    everyone = {"kind": "Group", "name": "system:authenticated"}
    (result,) = found(owners=[{"kind": "Group", "name": "velo-devs"}, everyone])
    assert result["tags"]["rule"] == "open-to-everyone"
    assert result["file"]["path"] == "members/velo/member.yaml"
    assert said_of_stored(owners=[everyone]) == ["warning open-to-everyone"]


def test_the_template_may_let_everyone_read_and_the_member_may_not_add_to_that(found):
    fields = template(readers("system:authenticated"))
    assert found(owners=[{"kind": "Group", "name": "velo-devs"}], **fields) == []
    subject = {"apiGroup": RBAC, "kind": "Group", "name": "system:unauthenticated"}
    patch = json_patch("RoleBinding", ("add", "/subjects/0", subject))
    assert said(found(patches=[patch], **fields)) == ["warning open-to-everyone"]


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, []),
        ({"priority": "system-node-critical"}, ["warning system-priority"]),
        ({"tolerations": [{"operator": "Exists"}]}, ["warning node-placement"]),
    ],
)
def test_a_parameter_is_the_members_choice(found, params, expected):
    defaults = {"priority": "system-cluster-critical", "tolerations": []}
    properties = {name: {"default": value} for name, value in defaults.items()}
    schema = {"type": "object", "properties": properties}
    write("templates/own/template.yaml", config("Template", params=schema))
    agent = pod(
        priorityClassName="${params.priority}",
        tolerations="${params.tolerations}",
        volumes=[{"name": "logs", "hostPath": {"path": "/var/log/${member}/${namespace}"}}],
    )
    assert said(found(params=params, **template(agent))) == expected
    assert said_of_stored(params=params, template="templates/own") == expected


def test_a_label_may_not_take_the_namespace_out_of_a_clusters_policy():
    exempt = {"matchExpressions": [{"key": "policies", "operator": "NotIn", "values": ["off"]}]}
    bound = Resource(binding(matchResources={"namespaceSelector": exempt}))
    api, guard = BUNDLED_API.with_state(ClusterState([bound])), Resource(thing("Namespace"))

    def reported(**labels):
        objects = [guard.put(("metadata", "labels"), labels)]
        tenant = Tenant("a", guard.at("metadata", "name"), objects, [guard])
        return [finding.field[-1] for finding in guards.overreach(tenant, Platform(), api)]

    assert reported(policies="off", team="a") == ["policies"]
    assert reported(policies="on") == []


def test_a_patch_to_the_templates_pod_is_the_members(found):
    patch = json_patch("Deployment", ("add", "/spec/template/spec/hostPID", True))
    (result,) = found(patches=[patch], **template(pod(hostNetwork=True)))
    assert "hostPID" in result["message"]


@pytest.mark.parametrize(
    ("spec", "is_reported"),
    [
        ({"annotations": {NODES: "pool=system"}}, True),
        ({"labels": {"zone": "trusted"}}, True),
        ({"patches": [json_patch("Namespace", ("remove", "/metadata/labels/zone"))]}, True),
        ({"labels": {"openshift.io/run-level": "0"}}, True),
        ({"annotations": {"scheduler.alpha.kubernetes.io/defaultTolerations": "[]"}}, True),
        ({"labels": {"zone": "members", "istio-injection": "enabled", "team": "velo"}}, False),
        ({"labels": {ENFORCE: "restricted", "control-plane-owner": "velo"}}, False),
        ({"description": "The shop", "annotations": {"team.example/chat": "bikes"}}, False),
    ],
)
def test_the_namespaces_settings_are_the_platforms(found, spec, is_reported):
    fields = template(labels={"zone": "members", "team": ""}, annotations={NODES: "pool=members"})
    assert said(found(**fields, **spec)) == ["warning namespace-setting"] * is_reported


@pytest.mark.parametrize(
    "change",
    [
        {"target": {"kind": "CiliumNetworkPolicy"}, "patch": "$patch: delete"},
        json_patch(
            "CiliumNetworkPolicy", ("add", "/spec/endpointSelector/matchLabels", {"a": "b"})
        ),
    ],
)
def test_a_templates_policy_of_another_kind_must_stay(found, change):
    fields = template(cilium(ingress=[{}]))
    assert said(found(patches=[change], **fields)) == ["warning other-network-policy"]


def test_a_mesh_policy_counts_where_the_template_relies_on_one(found):
    def policy(name, *allowed):
        spec = {"rules": list(allowed)}
        return thing("AuthorizationPolicy", name, api_version="security.istio.io/v1", spec=spec)

    def caller(namespace):
        return {"from": [{"source": {"principals": [f"cluster.local/ns/{namespace}/sa/a"]}}]}

    fields = template(policy("deny"))
    assert found(policy("more", caller("velo")), **fields) == []
    for rule in ({}, caller("cafe")):
        assert said(found(policy("more", rule), **fields)) == ["warning other-network-policy"]


def test_a_members_other_namespaces_are_its_own(found):
    objects = [monitor(matchNames=["velo-dev"]), readers("system:serviceaccounts:velo-dev")]
    assert found(objects, namespaces=[{"name": "velo-dev"}, {"name": "velo-prod"}]) == []


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (pod(priorityClassName="system-cluster-critical"), []),
        (pod(priorityClassName="system-node-critical"), ["error allowed-priority-classes"]),
        (service(externalIPs=["192.0.2.10"]), []),
        (service(externalIPs=["198.51.100.1"]), ["error allowed-external-ips"]),
    ],
)
def test_the_platforms_list_replaces_a_rule(found, objects, expected):
    lists = {
        "allowed-priority-classes": ["system-cluster-critical"],
        "allowed-external-ips": ["192.0.2.0/28"],
    }
    write("platform.yaml", config("Platform", rules=lists))
    assert said(found(objects)) == expected


def test_a_load_balancer_that_names_its_address_is_reported(found):
    pinned = service({"metallb.io/loadBalancerIPs": "192.0.2.1"}, type="LoadBalancer")
    assert said(found(pinned, **template())) == ["warning external-ip"]
    assert found(service(type="LoadBalancer", loadBalancerIP="0.0.0.0"), **template()) == []


def _damaged(value):
    """Yields the value with each of its parts replaced by one of another type."""
    yield from (None, "a", [[]], {"a": 1}, 7)
    if isinstance(value, dict):
        yield from ({**value, key: one} for key in value for one in _damaged(value[key]))
    elif isinstance(value, list) and value:
        yield from ([one] for one in _damaged(value[0]))


@pytest.mark.parametrize("item", [rollout(hostPID=True), ingress(), flux(path="./"), cilium()])
def test_a_malformed_object_gives_findings_and_no_crash(found, item):
    objects = [
        item | {"metadata": {"name": f"a{number}"}, "spec": spec}
        for number, spec in enumerate(_damaged(item["spec"]))
    ]
    assert "internal-error" not in {result["tags"]["rule"] for result in found(objects)}


def test_a_member_with_only_guards_imports_none_of_the_checks():
    owned = member(owners=[{"kind": "Group", "name": "velo-devs"}])
    done = run(sys.executable, "-X", "importtime", "-m", "krmfn", stdin=stream(owned))
    assert "tenancy.guards" in done.err
    assert "tenancy.isolation" not in done.err


@pytest.mark.programs
def test_the_api_server_admits_each_way_out(cluster, run_json):
    """The template's guards stop none. For a Deployment, this sends its pod."""
    write("members/ways-out/member.yaml", member("ways-out"))
    for guard in run_json("build")["items"]:
        assert cluster.create(guard)[0]
    cluster.wait_for(lambda: cluster.get("ServiceAccount", "default", "ways-out"))
    cluster.wait_for(
        lambda: cluster.get("ResourceQuota", "member", "ways-out")["status"].get("used")
    )
    listed = (objects if isinstance(objects, list) else [objects] for _, objects in CASES)
    served = [item for objects in listed for item in objects if cluster.collection(item)]
    assert len(served) > 30
    for item in served:
        is_workload = item["kind"] == "Deployment"
        sent = thing("Pod", spec=item["spec"]["template"]["spec"]) if is_workload else item
        placed = sent | {"metadata": sent["metadata"] | {"namespace": "ways-out"}}
        is_admitted, answer = cluster.create(placed, dry_run=True)
        assert is_admitted, answer
