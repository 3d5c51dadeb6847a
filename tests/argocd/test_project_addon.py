"""The built-in add-on `appproject`, deployed and then used under a real Argo CD."""

from pathlib import Path

import pytest

from support import member, thing, write
from support.gitops import application, namespace, problems, quota, settings
from support.golden_path import actions

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("argocd")]


def test_a_team_deploys_workloads_to_its_own_namespace_and_nothing_else(deployed):
    deployed.init()
    project = Path("apps/members.yaml")
    opened = project.read_text().replace("!{argocd,", "!{")
    project.write_text(opened.replace("    - {group: argoproj.io, kind: AppProject}\n", ""))
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "admin"}
    forbidden = [
        namespace("shop", labels={"taken": "yes"}),
        quota("shop"),
        thing("LimitRange", "member", "shop", spec={"limits": []}),
        thing("NetworkPolicy", "open", "shop", spec={"podSelector": {}, "ingress": [{}]}),
        thing("RoleBinding", "admin", "shop", roleRef=role),
        thing("ClusterRole", "everything", rules=[]),
        settings(namespace="default"),
    ]
    write("own/good/app.yaml", settings())
    write("own/greedy/app.yaml", forbidden)
    deployed.roll_out()

    addons, params = ["monitoring", "ingress", "appproject"], {"sourceRepos": [deployed.url]}
    asked = member("shop", template="../../templates/member", addons=addons, params=params)
    write("members/shop/member.yaml", asked)
    report = deployed.merge()
    assert (report["verdict"], problems(report)) == ("accept", [])
    assert actions(report)["AppProject/argocd/member-shop"] == "create"

    for name in ("good", "greedy"):
        own = application(name, url=deployed.url, path=f"own/{name}")
        own["spec"]["project"], own["spec"]["destination"]["namespace"] = "member-shop", "shop"
        assert deployed.argo.create(own)[0]
    applications = deployed.argo.settle(attempts=1)
    assert "ConfigMap/shop/settings" in deployed.objects()
    refused = applications["greedy"].failures
    assert sorted(name.partition("/")[0] for name in refused) == sorted(
        item["kind"] for item in forbidden
    )
    assert all("is not permitted in project" in why for why in refused.values())
