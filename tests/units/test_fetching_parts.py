"""`--fetch`, from a real Git server and a real chart repository."""

import os

import pytest

from support import krmfn, run, write
from support.git import git
from support.gitops import answer, application, chart, files, plan, reviewed, settings, statuses
from support.remotes import git_daemon, web_server

pytestmark = pytest.mark.programs


@pytest.fixture
def bases(tmp_path_factory):
    """The repos `used` and `other`, whose tags v1 and v2 differ in one ConfigMap."""
    folder = tmp_path_factory.mktemp("bases")
    for name in ("used.git", "other.git"):
        git("init", folder / name)
        for tag in ("v1", "v2"):
            write(folder / name / "web/kustomization.yaml", {"resources": ["a.yaml"]})
            write(folder / name / "web/a.yaml", settings(tag))
            for words in (("add", "."), ("commit", "-m", tag), ("tag", tag)):
                git("-C", folder / name, *words)
    with git_daemon(folder) as url:
        yield url


@pytest.fixture
def charts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charts")
    files({folder / path: content for path, content in chart("db").items()})
    assert run("helm", "package", "db", cwd=folder).code == 0
    assert run("helm", "repo", "index", ".", cwd=folder).code == 0
    with web_server(folder) as url:
        yield url


def overlay(url):
    return {"shop/kustomization.yaml": {"namespace": "shop", "resources": [url]}}


def test_a_remote_base_is_rendered_only_when_asked(bases):
    offline = reviewed(*(overlay(f"{bases}/used.git//web?ref={tag}") for tag in ("v1", "v2")))
    assert (offline["verdict"], offline["plan"]) == ("attention", [])
    fetched = answer("--fetch")
    assert (fetched["verdict"], plan(fetched)) == ("accept", ["update ConfigMap shop/settings"])


def test_a_change_cannot_name_a_repository_of_its_own(bases):
    urls = (f"{bases}/{name}.git//web?ref=v1" for name in ("used", "other"))
    report = reviewed(*map(overlay, urls), "--fetch")
    assert (report["plan"], statuses(report)) == ([], {"shop/kustomization.yaml": "unexamined"})


def test_a_base_that_cannot_be_fetched_is_unexamined_and_deletes_nothing(bases):
    urls = (f"{bases}/used.git//web?ref={tag}" for tag in ("v1", "v9"))
    report = reviewed(*map(overlay, urls), "--fetch")
    assert (report["verdict"], report["plan"]) == ("attention", [])


@pytest.mark.parametrize("user", ["Application", "dependency", "kustomization"])
def test_a_remote_chart(charts, user):
    def repo(value):
        pinned = {"name": "db", "version": "1.0.0"}
        if user == "Application":
            helm = {"valuesObject": {"value": value}}
            source = {"chart": "db", "targetRevision": "1.0.0", "path": None, "helm": helm}
            return {"apps/shop.yaml": application(url=charts, **source)}
        if user == "dependency":
            own = chart(dependencies=[pinned | {"repository": charts}])
            return own | {"shop/values.yaml": {"value": "a", "db": {"value": value}}}
        entry = pinned | {"repo": charts, "releaseName": "shop", "valuesInline": {"value": value}}
        return {"shop/kustomization.yaml": {"helmCharts": [entry]}}

    assert reviewed(repo("old"), repo("new"))["verdict"] == "attention"
    fetched = answer("--fetch")
    assert fetched["verdict"] == "accept"
    assert [step["name"] for step in fetched["plan"] if step["kind"] == "ConfigMap"] == ["shop-db"]


def test_fetch_and_offline_contradict_each_other():
    done = krmfn("units", "--fetch", env=os.environ | {"KRMFN_OFFLINE": "1"})
    assert (done.code, "--fetch needs the network" in done.err) == (2, True)
