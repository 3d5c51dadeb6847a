"""A change outside the members' folder does no work twice, and its result stays the same."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from krmfn.cli.main import main
from krmfn.discovery import applicationset
from krmfn.files.watched import WatchedTree
from krmfn.render import member as member_renderer
from krmfn.review import member_findings, revision
from krmfn.yaml import reader
from support import CASES, config, member, thing, write
from support.crowds import TEMPLATE, Crowd, application_set
from support.git import start

pytestmark = pytest.mark.programs

NAMES = ["team-0", "team-1", "team-2"]


@pytest.fixture
def review(capsysbinary):
    def run():
        main(["review", "--base", "main", "--format", "json"])
        return json.loads(capsysbinary.readouterr().out)

    return run


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of a function, by what `key` makes of their first argument."""

    def count(module, name, key):
        counted, function = Counter(), getattr(module, name)

        def counting(first, *rest):
            counted[key(first)] += 1
            return function(first, *rest)

        monkeypatch.setattr(module, name, counting)
        return counted

    return count


@pytest.fixture
def teams():
    shutil.copytree(CASES / "platform/templates", "templates")
    write("platform.yaml", config("Platform", locked=[]))
    write("apps/members.yaml", application_set("{{.path.basename}}", "rendered/*"))
    for name in NAMES:
        write(f"members/{name}/member.yaml", member(name, template=TEMPLATE))


def raise_the_quota():
    file = Path("templates/member/resourcequota.yaml")
    file.write_text(file.read_text().replace('requests.cpu: "1"', 'requests.cpu: "2"'))


@pytest.mark.usefixtures("teams")
def test_a_member_is_parsed_once_and_its_application_made_once(review, calls):
    start()
    raise_the_quota()
    parsed = calls(reader, "read", lambda source: source.name)
    made = calls(applicationset, "_application", lambda item: item.name)
    assert {step["namespace"] for step in review()["plan"]} == set(NAMES)
    assert [parsed[f"members/{name}/member.yaml"] for name in NAMES] == [1, 1, 1]
    assert made == {"members": len(NAMES)}


@pytest.mark.usefixtures("teams")
@pytest.mark.parametrize(
    ("file", "content", "evaluations"),
    [
        ("apps/other/settings.yaml", thing("ConfigMap"), 1),
        ("platform.yaml", config("Platform", locked=["pods"]), 2),
    ],
)
def test_members_that_read_no_changed_file_are_rendered_once(
    review, calls, file, content, evaluations
):
    start()
    write(file, content)
    rendered = calls(member_renderer, "render", lambda unit: unit.name)
    evaluated = calls(member_findings, "evaluate", len)
    review()
    assert rendered == dict.fromkeys(NAMES, 1)
    assert evaluated == {len(NAMES): evaluations}


@pytest.mark.usefixtures("teams")
def test_a_file_that_appears_in_a_template_outside_the_usual_folder_counts(review):
    write("platform.yaml", config("Platform", templates=["templates/*", "shared/*"]))
    write("shared/plain/namespace.yaml", thing("Namespace"))
    write("members/team-1/member.yaml", member("team-1", template="../../shared/plain"))
    start()
    write("shared/plain/settings.yaml", thing("ConfigMap"))
    assert ("ConfigMap", "team-1") in {(one["kind"], one["namespace"]) for one in review()["plan"]}


@pytest.mark.parametrize("seed", range(6))
def test_the_result_is_that_of_two_whole_checkouts(review, monkeypatch, seed):
    crowd = Crowd(seed, 6, kustomize=seed == 0)
    write("members/team-1/more/settings.yaml", thing("ConfigMap"))
    write("members/team-2/.hidden.yaml", thing("ConfigMap", "hidden"))
    start()
    changes = [
        raise_the_quota,
        crowd.write_platform,
        lambda: write("apps/other/settings.yaml", thing("ConfigMap")),
    ]
    changes[seed % 3]()
    if random.Random(seed).random() < 0.5:
        crowd.edit()
    quick = review()
    monkeypatch.setattr(revision, "plain_folders", lambda *_: set())
    monkeypatch.setattr(WatchedTree, "_seen", lambda tree, path, _: tree.on_disk(path) and path)
    assert quick == review()
