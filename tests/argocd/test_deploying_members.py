"""What `init` writes, under a real Argo CD. After each merge the cluster is as its plan said."""

import shutil
from pathlib import Path

import pytest

from support import krmfn, member, thing, workload, write
from support.argocd import open_definition
from support.gitops import application, settings
from support.golden_path import actions, changes

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("argocd")]

GUARDS = ("LimitRange", "NetworkPolicy", "ResourceQuota")
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def add(name, *flags):
    assert krmfn("member", "add", name, *flags).code == 0


def replace(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def of_member(name, action):
    return {f"Namespace//{name}": action} | {f"{kind}/{name}/member": action for kind in GUARDS}


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_a_member_is_added_resized_and_retired(deployed, deploy):
    velo, cafe = f"velo-{deploy}", f"cafe-{deploy}"
    deployed.init("--deploy", deploy)
    assert deployed.roll_out() == {}

    for name in (velo, cafe):
        add(name, "--quota", "pods=5")
        application = {f"Application/argocd/member-{name}": "create"}
        assert actions(deployed.merge()) == of_member(name, "create") | application

    replace(f"members/{velo}/member.yaml", '"5"', '"7"')
    assert actions(deployed.merge()) == {f"ResourceQuota/{velo}/member": "update"}
    assert deployed.argo.get("ResourceQuota", "member", velo)["spec"]["hard"]["pods"] == "7"

    replace("platform.yaml", "retire: []", f"retire: [{velo}, {cafe}]")
    assert actions(deployed.merge()) == {}
    for name in (velo, cafe):  # The second leaves no folder for the ApplicationSet to find.
        shutil.rmtree(f"members/{name}")
        application = {f"Application/argocd/member-{name}": "delete"}
        assert actions(deployed.merge()) == of_member(name, "orphan") | application


@pytest.mark.parametrize(("deploy", "template"), [("branch", "hardened"), ("plugin", "member")])
def test_a_members_own_objects_come_and_go(deployed, deploy, template):
    # The cluster has this kind, and the repo does not. It shares its group with Argo CD's kinds.
    deployed.argo.create(open_definition("argoproj.io", "Rollout"))
    deployed.argo.wait_for(lambda: "Rollout" in deployed.argo.kinds())
    name = f"shop-{deploy}"
    deployed.init("--deploy", deploy, "--template", template)
    add(name, "--owner", "devs")
    deployed.roll_out()

    rbac = {"apiGroup": "rbac.authorization.k8s.io"}
    viewers = {
        "roleRef": rbac | {"kind": "ClusterRole", "name": "view"},
        "subjects": [rbac | {"kind": "Group", "name": "support"}],
    }
    own = [
        workload(name="web", container={"securityContext": RESTRICTED}),
        thing("Service", "web", spec={"selector": {"app": "web"}, "ports": [{"port": 80}]}),
        thing("RoleBinding", "viewers", **viewers),
        thing("Rollout", "canary", api_version="argoproj.io/v1alpha1", spec={"replicas": 1}),
    ]
    names = [f"{item['kind']}/{name}/{item['metadata']['name']}" for item in own]
    file = write(f"members/{name}/app.yaml", own)
    assert actions(deployed.merge()) == dict.fromkeys(names, "create")
    deployed.argo.wait_for(lambda: f"Pod/{name}/web-" in " ".join(deployed.argo.objects()))

    file.unlink()
    assert actions(deployed.merge()) == dict.fromkeys(names, "delete")


def test_one_confirmation_lets_every_wave_be_pruned(deployed):
    deployed.init()
    add("archive")
    careful = {"argocd.argoproj.io/sync-options": "Prune=confirm"}
    own = [
        settings(name=f"wave-{wave}", annotations=careful | {"argocd.argoproj.io/sync-wave": wave})
        for wave in "01"
    ]
    file = write("members/archive/settings.yaml", own)
    deployed.roll_out()
    file.unlink()
    assert actions(deployed.merge()) == {f"ConfigMap/archive/wave-{n}": "confirm" for n in "01"}


def test_where_resources_are_not_preserved_a_namespace_goes_after_a_confirmation(deployed):
    deployed.init()
    add("chor")
    replace("apps/members.yaml", "OnDeletion: true", "OnDeletion: false")
    replace("platform.yaml", "retire: []", "retire: [chor]")
    deployed.roll_out()
    shutil.rmtree("members/chor")
    assert actions(deployed.merge())["Namespace//chor"] == "confirm"


@pytest.fixture(scope="module")
def prod(argo):
    with argo.other_cluster("prod") as running:
        yield running


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_a_repo_goes_from_one_cluster_to_two_and_nothing_is_deleted(deployed, prod, deploy):
    argo, home = deployed.argo, f"mill-{deploy}"
    away, both = f"{home}-prod", f"{home}-tools"

    def ask(name, *entries):
        asked = member(name, template="../../templates/member", namespaces=list(entries))
        write(f"members/{name}/member.yaml", asked)

    def namespaces(cluster):
        return [name for name in (home, away, both) if cluster.get("ResourceQuota", "member", name)]

    deployed.init("--deploy", deploy)
    add(home)
    write(f"members/{home}/app.yaml", settings())
    deployed.roll_out()
    before = deployed.objects()

    # The merge is published, and nobody applies the new ApplicationSet.
    with open("platform.yaml", "a") as platform:
        platform.write(
            "  clusters: [{name: dev, server: https://kubernetes.default.svc}, {name: prod}]"
        )
    ask(home, {"name": home, "clusters": ["dev"]}, {"name": both})
    ask(away, {"name": away, "clusters": ["prod"]})
    assert krmfn("init").code == 0
    assert deployed.push() == 0
    argo.settle(attempts=1)
    changed = changes(before, deployed.objects())
    assert all(key.startswith("Application/") and changed[key] == "create" for key in changed)

    argo.apply("apps/members.yaml")
    argo.settle()
    applications = argo.await_synced()
    empty = [f"member-{away}.dev"] if deploy == "plugin" else []
    assert {
        name: (app.is_synced, app.conditions) for name, app in applications.items()
    } == dict.fromkeys(
        [f"member-{home}.dev", f"member-{home}.prod", f"member-{away}.prod", *empty], (True, {})
    )
    assert (namespaces(argo), namespaces(prod)) == ([home, both], [away, both])
    changed = changes(before, deployed.objects())
    assert [key for key in changed if changed[key] in ("delete", "replace")] == [
        f"Application/argocd/member-{home}"
    ]

    # On dev the entry leaves an Application that stays. On prod it was the member's last.
    ask(home, {"name": home, "clusters": ["dev"]})
    assert deployed.push() == 0
    waiting = [name for name, app in argo.settle().items() if app.awaits_confirmation]
    assert waiting == [f"member-{home}.{on}" for on in (["dev", "prod"] if empty else ["dev"])]
    assert (namespaces(argo), namespaces(prod)) == ([home, both], [away, both])


def test_the_project_closes_reserved_namespaces_on_a_cluster_that_is_given_by_name(deployed, prod):
    deployed.init("--cluster", "prod")
    deployed.roll_out()
    places = [("prod", "own"), ("prod", "kube-system"), ("prod", "argocd"), ("in-cluster", "own")]
    for cluster, namespace in places:
        item = application(f"{cluster}.{namespace}", url=deployed.url)
        item["spec"] |= {
            "project": "members",
            "destination": {"name": cluster, "namespace": namespace},
        }
        assert deployed.argo.create(item)[0]
    applications = deployed.argo.settle(attempts=1)
    assert [
        name for name, app in applications.items() if "InvalidSpecError" not in app.conditions
    ] == ["prod.own"]
