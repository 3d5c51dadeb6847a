"""A review leaves out the members that a change cannot concern, and its result stays the same."""

import json
import os
import shutil
from pathlib import Path

import pytest

from krmfn.cli.main import main
from krmfn.render import member as member_renderer
from krmfn.review import narrowing
from support import CASES, config, krmfn, member, thing, workload, write
from support.crowds import TEMPLATE, URL, Crowd, application_set
from support.git import commit, git, start

pytestmark = pytest.mark.programs

NAMES = [f"team-{number}" for number in range(12)]
SEEDS = int(os.environ.get("KRMFN_TEST_EXAMPLES", "150")) // 15


@pytest.fixture
def review(monkeypatch, capsysbinary):
    """Returns the report, and the folders that were rendered. `whole` leaves out no member."""
    rendered, render = set(), member_renderer.render

    def counted(unit, repo):
        rendered.add(unit.name)
        return render(unit, repo)

    def run(*flags, whole=False):
        monkeypatch.setattr(narrowing, "LEAST", 10**9 if whole else 3)
        rendered.clear()
        main(["review", "--base", "main", "--format", "json", *flags])
        return json.loads(capsysbinary.readouterr().out), set(rendered)

    monkeypatch.setattr(member_renderer, "render", counted)
    return run


@pytest.fixture
def agreed(review):
    """Returns the rules of a warm review and what it rendered, if it equals a whole one."""

    def run():
        whole, _ = review(whole=True)
        (cold, _), (warm, rendered) = review(), review()
        assert whole == cold == warm
        return {result["tags"]["rule"] for result in warm["results"]}, rendered

    return run


def team(name, *objects, **spec):
    write(f"members/{name}/member.yaml", member(name, **{"template": TEMPLATE} | spec))
    if objects:
        write(f"members/{name}/app.yaml", list(objects))


@pytest.fixture(autouse=True)
def teams():
    shutil.copytree(CASES / "platform/templates", "templates")
    write("platform.yaml", config("Platform", locked=[]))
    for name in NAMES:
        team(name)


def node_port(number):
    return thing("Service", spec={"type": "NodePort", "ports": [{"port": 80, "nodePort": number}]})


def ingress(host):
    return thing("Ingress", spec={"rules": [{"host": host}]})


@pytest.mark.parametrize("seed", range(SEEDS))
def test_warm_cold_and_whole_reviews_agree_over_random_edits(review, seed):
    shutil.rmtree("members")
    crowd = Crowd(seed, 14, trouble=0.6, kustomize=seed % 3 == 0)
    start()
    for _ in range(3):
        for _ in range(crowd.random.randint(1, 2)):
            crowd.edit()
        warm, _ = review()
        assert warm == review("--no-cache")[0] == review(whole=True)[0]
        if crowd.random.random() < 0.2:
            crowd.write_platform()
        commit()
        git("branch", "--force", "main")


def test_a_warm_review_renders_the_change_and_one_other_member(agreed):
    start()
    team("team-1", quota={"pods": "11"})
    write("README.md", "Read me.\n")
    assert agreed() == (set(), {"team-0", "team-1"})


def test_a_merge_into_the_base_costs_only_its_own_members(review):
    start()
    review()
    team("team-5", quota={"pods": "11"})
    commit()
    git("branch", "--force", "main")
    team("team-7", quota={"pods": "11"})
    assert review()[1] == {"team-0", "team-5", "team-7"}


@pytest.mark.parametrize(
    ("theirs", "ours", "rule"),
    [
        (node_port(30080), node_port(30080), "not-admitted"),
        (ingress("shop.example"), ingress("Shop.example"), "hostname-taken"),
        (ingress("*.shop.example"), ingress("eu.shop.example"), "hostname-taken"),
        (ingress("eu.shop.example"), ingress("*.shop.example"), "hostname-taken"),
        (thing("ClusterRole"), thing("ClusterRole"), "duplicate-object"),
    ],
)
def test_a_rival_is_taken_in(agreed, theirs, ours, rule):
    quota = {"services.nodeports": "1"}
    team("team-8", theirs, quota=quota)
    start()
    team("team-3", ours, quota=quota)
    rules, rendered = agreed()
    assert rule in rules
    assert rendered == {"team-0", "team-3", "team-8"}


def test_the_namespace_of_a_member_that_is_left_out_is_taken(agreed):
    start()
    team("velo", namespaces=[{"name": "team-8"}])
    assert "shared-namespace" in agreed()[0]


def test_the_members_that_are_left_out_count_towards_the_capacity(agreed, review):
    write("platform.yaml", config("Platform", capacity={"cpu": "14"}))
    team("team-8", quota={"requests.cpu": "2500m"})
    start()
    team("team-3", quota={"requests.cpu": "2"})
    assert agreed() == ({"over-capacity"}, {"team-0", "team-3", "team-8", "team-9"})
    (result,) = review()[0]["results"]
    assert "add up to 14500m" in result["message"]
    assert "the largest is 2500m, of team-8" in result["message"]


def test_a_caller_in_another_namespace_is_taken_in(agreed):
    service = thing("Service", "api", spec={"selector": {"app": "api"}, "ports": [{"port": 80}]})
    call = {"env": [{"name": "API", "value": "http://api.team-1.svc.cluster.local"}]}
    team("team-1", workload(name="api"), service)
    team("team-8", workload(container=call))
    start()
    team("team-1", workload(name="api"))
    rules, rendered = agreed()
    assert rules
    assert rendered == {"team-0", "team-1", "team-8"}


def test_an_application_with_the_name_of_another_members_fails_the_set(agreed):
    name = '{{trimSuffix "-eu" .path.basename}}'
    write("apps/members.yaml", application_set(name, "rendered/*"))
    start()
    team("team-8-eu")
    assert "render-failed" in agreed()[0]


def test_a_member_that_an_application_names_is_taken_in(agreed):
    source = {"repoURL": URL, "path": "rendered/team-8"}
    spec = {"source": source, "destination": {"name": "in-cluster"}, "project": "default"}
    write("apps/a.yaml", thing("Application", "a", "argocd", "argoproj.io/v1alpha1", spec=spec))
    start()
    team("team-3", quota={"pods": "11"})
    rules, rendered = agreed()
    assert "member-not-deployed" in rules
    assert rendered == {"team-0", "team-3", "team-8"}


def test_committed_output_goes_with_its_member(agreed):
    write("apps/members.yaml", application_set("{{.path.basename}}", "rendered/*"))
    krmfn("build", "--out", "rendered")
    start()
    team("team-3", quota={"pods": "11"})
    krmfn("build", "--out", "rendered")
    assert agreed() == (set(), {"team-0", "team-3"})


@pytest.mark.parametrize("path", ["../team-3/shared", '"\\x2e./team-3/shared"'])
def test_a_member_that_includes_the_files_of_another_is_affected_by_them(agreed, review, path):
    write("members/team-3/shared/kustomization.yaml", {"resources": ["settings.yaml"]})
    write("members/team-3/shared/settings.yaml", thing("ConfigMap"))
    Path("members/team-8/member.yaml").unlink()
    text = f"namespace: team-8\ncomponents: [{TEMPLATE}]\nresources: [{path}]\n"
    write("members/team-8/kustomization.yaml", text)
    start()
    write("members/team-3/shared/settings.yaml", thing("ConfigMap", data={"a": "b"}))
    agreed()
    assert "team-8" in {step["namespace"] for step in review()[0]["plan"]}


def test_a_file_of_any_name_counts_if_a_template_reads_it(agreed, review):
    write("shared/kustomization.yaml", {"resources": ["settings.txt"]})
    write("shared/settings.txt", thing("ConfigMap"))
    file = Path("templates/member/kustomization.yaml")
    file.write_text(file.read_text().replace("resources:\n", "resources:\n  - ../../shared\n"))
    start()
    write("shared/settings.txt", thing("ConfigMap", data={"a": "b"}))
    agreed()
    assert {step["namespace"] for step in review()[0]["plan"]} == set(NAMES)


@pytest.mark.parametrize(
    "spec",
    [
        {"crds": ["members/team-8/crds"]},
        {"units": [{"path": f"members/team-{n}", "cluster": "eu", "member": True} for n in (7, 8)]},
        {"overrides": [{"members": ["team-8"], "ceilings": {"requests.cpu": "1"}}]},
        {"retire": ["team-8"]},
    ],
    ids=lambda spec: next(iter(spec)),
)
def test_a_platform_may_name_any_member(agreed, spec):
    write("members/team-8/crds/none.yaml", "# No CRD yet.\n")
    write("platform.yaml", config("Platform", **spec))
    start()
    team("team-3", quota={"pods": "11"})
    assert agreed()[0] <= {"member-not-deployed"}


def test_a_change_to_a_template_on_the_base_renews_every_entry(agreed, review):
    write("platform.yaml", config("Platform", capacity={"cpu": "25"}))
    start()
    review()
    file = Path("templates/member/resourcequota.yaml")
    file.write_text(file.read_text().replace('requests.cpu: "1"', 'requests.cpu: "2"'))
    commit()
    git("branch", "--force", "main")
    team("velo")
    assert "over-capacity" in agreed()[0]
