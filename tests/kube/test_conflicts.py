import pytest

from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from support import thing


def service(name, namespace, node_port=30080, kind="NodePort"):
    ports = [{"port": 80, "nodePort": node_port}]
    return Resource(thing("Service", name, namespace, spec={"type": kind, "ports": ports}))


def test_a_node_port_used_in_two_namespaces_is_reported_on_both_services():
    services = [service("web", "shop"), service("api", "blog", kind="LoadBalancer")]
    findings = list(objects.node_port_conflicts([*services, service("other", "wiki", 30081)]))
    assert [finding.resource for finding in findings] == [item.ref for item in services]
    for finding, other in zip(findings, ("blog/api", "shop/web"), strict=True):
        assert (finding.rule.id, finding.severity) == ("not-admitted", "error")
        assert finding.field == ("spec", "ports", 0, "nodePort")
        assert finding.message.endswith(f"provided port is already allocated to Service {other}")


@pytest.mark.parametrize(
    "services",
    [
        [service("a", "shop"), service("b", "shop")],
        [service("a", None), service("a", "default")],
        [service("a", "shop"), service("b", "blog", kind="ClusterIP")],
        [service("a", "shop", 0), service("b", "blog", 0)],
        [service("a", "shop", "text"), service("b", "blog", [1])],
    ],
    ids=["one namespace", "default namespace", "no node port type", "automatic", "mistyped"],
)
def test_other_node_ports_are_no_conflict_between_namespaces(services):
    assert not list(objects.node_port_conflicts(services))


def test_a_duplicate_object_has_a_cause():
    (finding,) = objects.duplicates([service("a", "shop"), service("a", "shop")])
    assert finding.cause == "duplicate"
