"""Two members may not use one hostname in a cluster, whichever kinds they write it in."""

import pytest

from support import config, member, thing, write
from support.isolation import custom, http_route, ingress, service, virtual_service

DNS = "external-dns.alpha.kubernetes.io/hostname"


def route(host, **spec):
    return custom("Route", "route.openshift.io/v1", host=host, **spec)


def certified(host):
    return ingress("other.test", tls=[{"hosts": [host]}])


def certificate(issuer, host):
    return custom("Certificate", "cert-manager.io/v1", issuerRef={"kind": issuer}, dnsNames=[host])


@pytest.fixture
def conflicts(run_json):
    def build():
        results = run_json("build")["results"] or ()
        tags = (result["tags"] for result in results if "hostname" in result["tags"]["rule"])
        return sorted((tag["member"], tag["rule"]) for tag in tags)

    return build


def members(velo, cafe):
    write("members/velo/member.yaml", [member("velo"), velo])
    write("members/cafe/member.yaml", [member("cafe"), cafe])


@pytest.mark.parametrize(
    ("objects", "overlaps"),
    [
        (ingress("shop.velo.example"), True),
        (ingress("*.velo.example"), True),
        (ingress("*.example"), False),
        (ingress("*.shop.velo.example"), False),
        (ingress("till.velo.example"), False),
        (certified("shop.velo.example"), True),
        (certified("*.velo.example"), False),
        (certificate("ClusterIssuer", "shop.velo.example"), True),
        (certificate("Issuer", "shop.velo.example"), False),
        (http_route("shop.velo.example"), True),
        (http_route("*.example"), True),
        (route("Shop.Velo.Example."), True),
        (route("any.velo.example", wildcardPolicy="Subdomain"), True),
        (service({DNS: "cafe.example, shop.velo.example."}), True),
        (virtual_service("shop.velo.example", gateways=["edge/public"]), True),
        (virtual_service("shop.velo.example"), False),
        (
            custom(
                "IngressRoute",
                "traefik.io/v1alpha1",
                routes=[{"match": "Host(`cafe.example`) || Host(`shop.velo.example`)"}],
            ),
            True,
        ),
    ],
)
def test_both_members_are_told_of_an_overlap(conflicts, objects, overlaps):
    members(ingress("shop.velo.example"), objects)
    assert conflicts() == [("cafe", "hostname-taken"), ("velo", "hostname-taken")] * overlaps


@pytest.mark.parametrize(
    ("objects", "rule"),
    [(ingress(), "unique-hostnames"), (route("shop.example"), "hostname-taken")],
)
def test_one_rule_reports_a_conflict(conflicts, objects, rule):
    write("platform.yaml", config("Platform", rules={"unique-hostnames": True}))
    members(ingress(), objects)
    assert conflicts() == [("cafe", rule), ("velo", rule)]


def test_a_members_own_namespaces_get_a_note(conflicts):
    namespaces = [{"name": "velo-dev"}, {"name": "velo-prod"}]
    write("members/velo/member.yaml", [member(namespaces=namespaces), ingress()])
    assert conflicts() == [("velo", "own-hostname-twice")] * 2


@pytest.mark.parametrize(("cluster", "count"), [("prod", 2), ("dev", 0)])
def test_a_hostname_is_taken_only_in_its_cluster(conflicts, cluster, count):
    write("platform.yaml", config("Platform", clusters=[{"name": "dev"}, {"name": "prod"}]))
    for name, where in (("velo", "prod"), ("cafe", cluster)):
        namespaces = [{"name": name, "clusters": [where]}]
        write(f"members/{name}/member.yaml", [member(name, namespaces=namespaces), ingress()])
    assert len(conflicts()) == count


def test_the_templates_hostname_is_shared_and_cannot_be_taken(conflicts):
    write("templates/own/all.yaml", [thing("Namespace"), ingress("status.example")])
    for name in ("velo", "cafe"):
        write(f"members/{name}/member.yaml", member(name, template="../../templates/own"))
    assert conflicts() == []
    write("members/cafe/route.yaml", route("status.example"))
    assert conflicts() == [("cafe", "hostname-taken")]
