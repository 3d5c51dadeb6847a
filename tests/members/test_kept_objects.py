"""The objects that a template keeps in another namespace."""

import pytest

from support import config, json_patch, krmfn, stream, thing, write
from support.templates import FOLDER, KEEP, TEXT, at_line_of, build, template

SIBLINGS = [{"name": "dev"}, {"name": "prod", "params": {"plan": "gold"}}]


def kept(kind="ConfigMap", name="of-${namespace}", **body):
    return thing(kind, name, "shared", metadata=KEEP, **body)


def places(done):
    return [(item["metadata"].get("namespace"), item["metadata"]["name"]) for item in done.objects]


def test_it_stays_where_the_template_puts_it_and_its_subject_moves():
    subjects = [{"kind": "ServiceAccount", "name": name} for name in ("robot", "local")]
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "edit"}
    binding = kept("RoleBinding", "${member}-owners", roleRef=role, subjects=subjects)
    template(binding, thing("ServiceAccount", "robot"), params={})
    done = build(owners=[{"kind": "User", "name": "dev"}])
    assert (places(done)[-1], done.err) == (("shared", "velo-owners"), "")
    assert done.objects[-1]["subjects"] == [subjects[0] | {"namespace": "velo"}, subjects[1]]


def test_the_members_fields_leave_it_alone():
    policy = {"podSelector": {}, "ingress": [{"from": [{"namespaceSelector": {}}]}]}
    hard = {"hard": {"pods": "1"}}
    outside = [kept("ResourceQuota", spec=hard), kept("NetworkPolicy", spec=policy)]
    inside = [thing("ResourceQuota", spec=hard), thing("NetworkPolicy", spec={"podSelector": {}})]
    template(*outside, *inside, params={})
    done = build(quota={"pods": "2"}, allow=[{"from": "cafe"}])
    assert ([item["spec"] for item in done.objects[-2:]], done.err) == ([hard, policy], "")
    assert done.objects[1]["spec"] == {"hard": {"pods": "2"}}


@pytest.mark.parametrize(
    "operation",
    [
        ("add", "/data/b", "c"),
        ("add", "/metadata/annotations/b", "c"),
        ("replace", "/metadata/name", "other"),
        ("replace", "/metadata/namespace", "velo"),
        ("remove", "/metadata/annotations"),
    ],
)
def test_a_patch_cannot_change_it(operation):
    template(kept(data={"a": "b"}), params={})
    done = build(patches=[json_patch("ConfigMap", operation)])
    assert done.rules == ["error foreign-namespace"]
    assert done.err.startswith("members/velo/member.yaml:")


def test_a_patch_cannot_remove_it():
    template(kept(), params={})
    gone = stream(thing("ConfigMap", "of-velo", "shared") | {"$patch": "delete"})
    assert "is the template's alone, and it is removed" in build(patches=[{"patch": gone}]).err


@pytest.mark.parametrize("namespace", ["shared", None])
def test_a_members_own_object_cannot_have_the_annotation(namespace):
    template()
    write("members/velo/own.yaml", thing("ConfigMap", "a", namespace, metadata=KEEP))
    done = build()
    assert done.rules == ["error foreign-namespace"]
    assert done.err.startswith(at_line_of("keep-namespace", "members/velo/own.yaml"))


@pytest.mark.parametrize(
    ("objects", "namespace", "message"),
    [
        ([thing("ConfigMap", metadata=KEEP)], None, "has no namespace to keep"),
        ([], KEEP, "a template's Namespace is the member's"),
        ([], {"annotations": {"krmfn.dev/keep-namespace": "yes"}}, 'must be "true" or "false"'),
    ],
)
def test_a_template_that_misuses_the_annotation_is_refused(objects, namespace, message):
    template(*objects, namespace=namespace)
    done = build()
    assert done.err.startswith(at_line_of("keep-namespace", f"{FOLDER}/objects.yaml"))
    assert message in done.err


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("of-${member}", "same", ["of-velo"]),
        ("of-${namespace}", "${params.plan}", ["of-dev", "of-prod"]),
    ],
)
def test_siblings_share_an_identical_copy_or_have_one_each(name, text, names):
    template(kept(name=name, data={"a": text}), params={"plan": {"default": "free"}})
    done = build(namespaces=SIBLINGS)
    assert [name for namespace, name in places(done) if namespace == "shared"] == names
    write("out/all.yaml", done.out)
    assert (done.err, krmfn("validate", "out").rules) == ("", [])


def test_copies_that_differ_collide_only_in_one_cluster():
    template(kept(name="of-${member}", data={"a": "${namespace}"}), params={"plan": TEXT})
    done = build(namespaces=SIBLINGS)
    assert done.rules == ["error siblings-collide"]
    assert "with a different data.a" in done.err
    assert "put ${namespace} into its name" in done.err
    write("platform.yaml", config("Platform", clusters=[{"name": "a"}, {"name": "b"}]))
    build(namespaces=[{"name": "dev", "clusters": ["a"]}, {"name": "prod", "clusters": ["b"]}])
    assert krmfn("build", "--cluster=b").one("ConfigMap")["data"] == {"a": "prod"}
    assert krmfn("build", "--out=rendered").code == krmfn("validate", ".").code == 0
