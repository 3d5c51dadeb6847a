"""Members that a release stored in a cluster survive today's definition and controller."""

from pathlib import Path

import pytest
import yaml

from support import krmfn, operator, thing
from support.control_plane import ControlPlane

RECORDS = sorted(Path(__file__).parent.glob("*/controlled.yaml"))
assert RECORDS

pytestmark = pytest.mark.programs


def read(cluster, item):
    return cluster.get(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace"))


def restore(cluster, items):
    """Stores the objects with their status and field managers. Only the UIDs are new."""
    uids = {"kube-system": cluster.get("Namespace", "kube-system")["metadata"]["uid"]}
    for item in items:
        metadata = item["metadata"]
        del metadata["uid"], metadata["resourceVersion"]
        renewed = yaml.safe_dump(item)
        for owner in metadata.get("ownerReferences", ()):
            renewed = renewed.replace(owner["uid"], uids[owner["name"]])
        whole = yaml.safe_load(renewed)
        accepted, stored = cluster.create(whole)
        assert accepted, stored
        if item["kind"] == "Member":
            uids[metadata["name"]] = stored["metadata"]["uid"]
            path = f"{cluster.collection(item)}/{metadata['name']}"
            assert (
                cluster.request("PUT", f"{path}/status", stored | {"status": item["status"]})[0]
                == 200
            )
        # A creation makes its sender a manager of every field.
        path = f"{cluster.collection(item)}/{metadata['name']}"
        managers = {"metadata": {"managedFields": whole["metadata"]["managedFields"]}}
        assert cluster.request("PATCH", path, managers, "application/merge-patch+json")[0] == 200


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.parent.name)
def test_an_upgrade_changes_no_member_and_none_of_their_objects(record, tmp_path):
    release, items = record.parent, list(yaml.safe_load_all(record.read_text()))
    members = [item for item in items if item["kind"] == "Member"]
    objects = [item for item in items if item not in members]
    old = next(yaml.safe_load_all((release / "crds.yaml").read_text()))
    fields = old["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    assert {key for item in members for key in item["spec"]} == fields["properties"].keys()

    with ControlPlane(tmp_path, controllers=False) as cluster:
        kubeconfig, repo = f"--kubeconfig={cluster.kubeconfig}", f"--repo={release / 'repo'}"
        assert krmfn("apply", kubeconfig, release / "crds.yaml").code == 0
        restore(cluster, items)
        before = [read(cluster, item) for item in items]
        several = members[0] | {"metadata": {"name": "a"}, "spec": {"namespaces": [{"name": "b"}]}}
        assert not cluster.create(several, dry_run=True)[0]

        operator.install(cluster, repo)
        cluster.wait_for(lambda: cluster.create(several, dry_run=True)[0])
        assert [read(cluster, item) for item in items] == before
        for item, stored in zip(members, before, strict=False):
            assert (stored["spec"], stored["status"]) == (item["spec"], item["status"])
            path = f"{cluster.collection(item)}/{item['metadata']['name']}?fieldValidation=Strict"
            assert cluster.request("PUT", path, stored)[1] == stored

        # Each Member is reconciled before the one that is created after the start.
        with operator.controller(cluster, repo, "--workers=1"):
            cluster.wait_for(lambda: "namespaces" in cluster.get("Member", "velo")["status"])
            cluster.create(thing("Member", "later", None, members[0]["apiVersion"], spec={}))
            cluster.wait_for(lambda: operator.readiness(cluster, "later"))
            assert [read(cluster, item) for item in objects] == before[len(members) :]
            for item in members:
                status = read(cluster, item)["status"]
                assert (
                    status["conditions"][0]["reason"] == item["status"]["conditions"][0]["reason"]
                )
                for key in ("accepted", "kinds", "quota", "template"):
                    assert status[key] == item["status"][key]

            grown = '{"spec": {"namespaces": [{"name": "bakery"}, {"name": "bakery-test"}]}}'
            cluster.kubectl("patch", "member", "bakery", "--type=merge", "-p", grown)
            cluster.wait_for(lambda: operator.readiness(cluster, "bakery") == "Applied")
            assert cluster.get("ResourceQuota", "member", "bakery-test")
            assert [read(cluster, item) for item in objects] == before[len(members) :]
