"""`build`, `validate`, `simulate`, `capacity` and `reach` on a repo that has no members."""

import pytest

from support import CASES, config, krmfn, thing, workload, write
from support.git import start
from support.gitops import files, namespace, quota

pytestmark = pytest.mark.programs

CLOSED = thing("NetworkPolicy", "closed", spec={"podSelector": {}, "policyTypes": ["Ingress"]})


@pytest.fixture(autouse=True)
def teams(in_empty_folder):
    for name in ("kiosk", "velo"):
        files({f"live/{name}/a.yaml": [namespace(name), quota(pods="2")], f"live/{name}/a.tf": "a"})
    files({"live/velo/b.yaml": CLOSED, "ansible/site.yaml": "- hosts: all"})
    start()


def test_build_puts_each_folders_objects_into_its_namespace():
    found = [item for item in krmfn("build").objects if item["kind"] == "ResourceQuota"]
    assert [item["metadata"]["namespace"] for item in found] == ["kiosk", "velo"]


def test_validate_checks_the_units_and_no_other_file():
    assert "2 units checked" in krmfn("validate", ".").err
    write("live/velo/c.yaml", thing("ConfigMap", "Not_A_Name"))
    assert krmfn("validate", ".").rules == ["error invalid-name"]


def test_capacity_adds_up_the_folders_and_names_what_it_could_not_read():
    write("live/tram/a.yaml", "apiVersion: v1\nkind: [")
    done = krmfn("capacity", "--format", "json")
    assert (done.code, done.json["totals"]) == (0, {"pods": "4"})
    assert [result["file"]["path"] for result in done.json["results"]] == ["live/tram/a.yaml"]


def test_simulate_and_reach_see_the_same_objects():
    write("live/velo/c.yaml", workload(replicas=3))
    assert "error not-admitted" in krmfn("simulate", ".").rules
    assert [krmfn("reach", *ends).code for ends in (("kiosk", "velo"), ("velo", "kiosk"))] == [1, 0]


def test_listed_members_get_the_platforms_rules_cluster_by_cluster():
    write("test/velo/a.yaml", [namespace("velo"), quota(pods="9")])
    entries = [{"path": f"{name}/*", "cluster": name, "member": True} for name in ("live", "test")]
    write("platform.yaml", config("Platform", units=entries, ceilings={"pods": "5"}))
    done = krmfn("build")
    assert done.rules == ["error quota-above-ceiling"]
    assert done.err.startswith("test/velo/a.yaml:")


def test_the_platforms_crds_validate_custom_objects():
    write("crds/a.yaml", (CASES / "workbench-crd.yaml").read_text())
    write("platform.yaml", config("Platform", crds=["crds/"]))
    write(
        "live/velo/c.yaml", thing("Workbench", api_version="example.com/v1", spec={"nonsense": 1})
    )
    assert "error unknown-field" in krmfn("validate", ".").rules


def test_a_member_on_several_clusters_shares_each_with_the_listed_units():
    clusters = [{"name": "dev", "capacity": {"cpu": "1500m"}}, {"name": "prod"}]
    units = [{"path": "legacy/*", "cluster": "dev", "member": True}]
    write("platform.yaml", config("Platform", clusters=clusters, units=units))
    write("members/velo/member.yaml", config("Member", "velo"))
    quota = thing("ResourceQuota", namespace="old", spec={"hard": {"requests.cpu": "1"}})
    write("legacy/old/all.yaml", [thing("Namespace", "old"), quota])
    assert "error over-capacity" in krmfn("build").rules
    assert "error over-capacity" not in krmfn("build", "--cluster", "prod").rules
