import pytest
import yaml

from support import (
    CASES,
    ROOT,
    essence,
    json_patch,
    krmfn,
    member,
    mutate,
    run,
    stream,
    thing,
    write,
)

COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
NAMESPACE = thing("Namespace", "member")


def expand(name="velo", **spec):
    return krmfn(stdin=stream(member(name, **spec)))


@pytest.mark.programs
@pytest.mark.parametrize(
    ("name", "spec"), [("velo", {"quota": {"requests.cpu": "2"}}), ("gemeinde", {})]
)
def test_the_built_in_template_gives_what_kustomize_makes_of_the_kustomize_repo(name, spec):
    plain = run("kustomize", "build", CASES / "platform" / "members" / name)
    assert essence(expand(name, **spec).objects) == essence(plain.objects)


@pytest.mark.programs
@pytest.mark.parametrize("template", ["member", "hardened"])
@pytest.mark.parametrize("tier", ["small", "large"])
def test_each_built_in_tier_gives_what_kustomize_makes_of_it(template, tier):
    source = ROOT / "templates" / template
    for path in source.rglob("*.yaml"):
        write(f"template/{path.relative_to(source)}", path.read_text())
    patches = [{"path": f"template/tiers/{tier}.yaml"}]
    write(
        "kustomization.yaml", {"namespace": "velo", "components": ["template"], "patches": patches}
    )
    done = expand(template=f"builtin:{template}", tier=tier)
    assert (essence(done.objects), done.err) == (essence(run("kustomize", "build").objects), "")


def test_every_object_is_marked_and_the_namespace_guarded_against_deletion():
    done = expand(description="Größe: #1\n", labels={"centre": "0815"}, annotations={"a": "yes"})
    marks = {"app.kubernetes.io/managed-by": "krmfn", "krmfn.dev/member": "velo"}
    assert [item["metadata"]["labels"] for item in done.objects] == [
        marks | {"centre": "0815"},
        *[marks] * 3,
    ]
    assert done.one("Namespace")["metadata"]["annotations"] == {
        "kubernetes.io/description": "Größe: #1\n",
        "argocd.argoproj.io/sync-options": "Prune=confirm,Delete=confirm",
        "krmfn.dev/template": "builtin:member",
        "a": "yes",
    }


def test_the_tier_then_the_quota_then_the_patches_apply():
    patch = json_patch(
        "ResourceQuota", ("test", "/spec/hard/pods", "7"), ("replace", "/spec/hard/pods", "8")
    )
    done = expand(tier="large", quota={"pods": "7", "requests.cpu": "3"}, patches=[patch])
    hard = done.one("ResourceQuota")["spec"]["hard"]
    assert (hard["limits.cpu"], hard["requests.cpu"], hard["pods"]) == ("8", "3", "8")


def test_limits_merge_into_the_container_entry():
    (entry,) = expand(limits={"default": {"cpu": "500m"}, "min": {"cpu": "10m"}}).one("LimitRange")[
        "spec"
    ]["limits"]
    assert (entry["default"], entry["min"]) == ({"cpu": "500m", "memory": "128Mi"}, {"cpu": "10m"})


@pytest.mark.parametrize("namespace", [None, "velo"])
def test_a_patch_may_name_its_object_with_or_without_the_namespace(namespace):
    patch = stream(thing("ResourceQuota", "member", namespace, spec={"hard": {"pods": "3"}}))
    assert expand(patches=[{"patch": patch}]).one("ResourceQuota")["spec"]["hard"]["pods"] == "3"


def test_allow_lets_one_namespace_in():
    done = expand(allow=[{"from": "monitoring", "ports": [9090, {"port": 53, "protocol": "UDP"}]}])
    assert done.one("NetworkPolicy")["spec"]["ingress"][1] == {
        "from": [
            {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "monitoring"}}}
        ],
        "ports": [{"port": 9090, "protocol": "TCP"}, {"port": 53, "protocol": "UDP"}],
    }


@pytest.mark.programs
def test_in_a_real_cluster_owners_run_workloads_and_cannot_touch_the_guards(cluster):
    owners = [{"kind": "User", "name": "dev"}, {"kind": "ServiceAccount", "name": "ci"}]
    done = expand(
        "owned", template="builtin:hardened", owners=owners, allow=[{"from": "a", "ports": ["web"]}]
    )
    assert cluster.kubectl("apply", "-f", "-", stdin=done.out).code == 0

    def may(user, verb, resource):
        return (
            cluster.kubectl("auth", "can-i", verb, resource, "-n", "owned", "--as", user).code == 0
        )

    cluster.wait_for(lambda: may("dev", "create", "deployments"))
    assert may("system:serviceaccount:owned:ci", "create", "deployments")
    guards = (
        "resourcequotas",
        "limitranges",
        "networkpolicies",
        "namespaces",
        "roles",
        "rolebindings",
    )
    assert [
        guard for guard in guards if may("dev", "patch", guard) or may("dev", "delete", guard)
    ] == []
    root = thing("Pod", namespace="owned", spec={"containers": [{"name": "a", "image": "a"}]})
    cluster.wait_for(
        lambda: "PodSecurity" in cluster.create(root, dry_run=True)[1].get("message", "")
    )


def test_a_template_may_bring_its_own_owner_role():
    write("t/all.yaml", [NAMESPACE, thing("Role", "team-owner", rules=[])])
    done = expand(template="t", owners=[{"kind": "Group", "name": "devs"}])
    assert (done.one("Role")["rules"], done.one("RoleBinding")["roleRef"]["name"]) == (
        [],
        "team-owner",
    )


def test_a_plain_folder_is_a_template_and_keeps_its_comments():
    write(
        "t/a/quota.yml",
        (
            "# why\napiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec:\n  hard:\n"
            "    pods: '1' # few\n"
        ),
    )
    write("t/z.yaml", NAMESPACE)
    write("t/tiers/big.yaml", thing("ResourceQuota", "q", spec={"hard": {"pods": "9"}}))
    done = expand(template="t", tier="big")
    assert [item["kind"] for item in done.objects] == ["Namespace", "ResourceQuota"]
    assert "# why\n" in done.out
    assert "pods: '9' # few\n" in done.out


@pytest.mark.programs
def test_a_component_may_nest_and_patch():
    write("base/all.yaml", [NAMESPACE, thing("ConfigMap", data={"a": "1"})])
    write("base/kustomization.yaml", {"resources": ["all.yaml"]})
    write("more/patch.json", '[{"op": "add", "path": "/data/b", "value": "2"}]')
    write(
        "more/kustomization.yaml",
        COMPONENT | {"patches": [{"path": "patch.json", "target": {"kind": "ConfigMap"}}]},
    )
    last = json_patch("ConfigMap", ("replace", "/data/b", "3"))
    write(
        "t/kustomization.yaml",
        COMPONENT | {"resources": ["../base"], "components": ["../more"], "patches": [last]},
    )
    write("kustomization.yaml", {"namespace": "velo", "components": ["t"]})
    assert essence(expand(template="t").objects) == essence(run("kustomize", "build").objects)


@pytest.mark.parametrize(
    ("kustomization", "says"),
    [
        ({"namePrefix": "a-"}, 'does not read "namePrefix"'),
        ({"resorces": []}, 'did you mean "resources"'),
        ({"resources": ["ns.yml"]}, 'did you mean "ns.yaml"'),
        ({"resources": ["https://example.com/a.yaml"]}, "inside the template"),
        ({"resources": ["../outside.yaml"]}, "outside the template"),
        ({"resources": "ns.yaml"}, "must be a list"),
        ({"components": ["."]}, "includes itself"),
        ({"resources": []}, "0 Namespace objects"),
        ({"patches": [{"patch": "a: b", "traget": {}}]}, 'did you mean "target"'),
    ],
)
def test_what_krmfn_cannot_read_of_a_component_is_an_error(kustomization, says):
    write("t/ns.yaml", NAMESPACE)
    write("outside.yaml", NAMESPACE)
    write("t/kustomization.yaml", COMPONENT | {"resources": ["ns.yaml"]} | kustomization)
    done = expand(template="t")
    assert (done.code, done.out) == (1, "")
    assert says in done.err


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        ({"template": "templates/membr"}, 'did you mean "member"'),
        ({"template": "builtin:soft"}, "builtin:hardened"),
        ({"template": None}, "give it a value"),
        ({"tier": "larg"}, 'did you mean "large"'),
        ({"qouta": {}}, 'did you mean "quota"'),
        ({"quota": {"pods": None}}, "must be a string or a number"),
        ({"labels": {"centre": 815}}, 'quote it: "815"'),
        ({"owners": [{"kind": "group", "name": "a"}]}, 'did you mean "Group"'),
        ({"owners": [{"kind": "Group"}]}, "spec.owners[0].name is missing"),
        ({"allow": [{"from": "*"}]}, 'the namespace "*"'),
        ({"allow": [{"from": "a", "ports": []}]}, "must not be empty"),
        ({"allow": [{"from": "a", "ports": [70000]}]}, "at most 65535"),
        ({"allow": [{"from": "a", "ports": ["80"]}]}, "remove the quotes"),
        ({"patches": [{"path": "a.yaml"}]}, "put the text in `patch`"),
        ({"deletionPolicy": "Never"}, '"Keep" or "Delete"'),
    ],
)
def test_a_bad_member_gives_no_objects(repo, spec, says):
    done = expand(**spec)
    assert (done.code, done.out) == (1, "")
    assert says in done.err


def test_one_run_reports_every_error_at_its_own_line():
    text = """
        apiVersion: krmfn.dev/v1alpha1
        kind: Member
        metadata:
          name: Velo_Shop
        spec:
          descripton: bikes
          quota:
            requests.memory: 1GB
            services.nodeports: "2"
          limits:
            max: {cpu: 100m}
          patches:
            - target: {kind: Service}
              patch: "[{op: remove, path: /spec}]"
    """
    results = krmfn("generate", write("member.yaml", text), "--format", "json").json["results"]
    assert {result["file"]["path"] for result in results} == {"member.yaml"}
    assert sorted((int(result["tags"]["line"]), result["tags"]["rule"]) for result in results) == [
        (4, "invalid-name"),
        (6, "invalid-config"),
        (8, "invalid-quantity"),
        (9, "quota-key-locked"),
        (11, "invalid-limit-range"),
        (13, "no-match"),
    ]


@pytest.mark.parametrize(
    "head", [{"kind": "Membr"}, {"apiVersion": "krmfn.dev/v1"}, {"apiVersion": "krmfn.io/v1alpha1"}]
)
def test_a_member_with_a_misspelt_head_is_not_passed_on(head):
    done = krmfn("generate", stdin=stream(member() | head))
    assert (done.code, done.out) == (1, "")


def test_as_a_mutator_a_member_changes_only_its_own_objects():
    quotas = [
        thing("ResourceQuota", "q", name, spec={"hard": {"pods": "1"}})
        for name in ("velo", "other")
    ]
    resource = member(
        quota={"pods": "2"}, patches=[json_patch("ResourceQuota", ("add", "/spec/hard/cpu", "1"))]
    )
    hards = [quota["spec"]["hard"] for quota in mutate(resource, quotas).objects]
    assert hards == [{"pods": "2", "cpu": "1"}, {"pods": "1"}]
    assert mutate(resource, quotas[1:]).code == 1


def test_generating_into_its_own_output_changes_nothing():
    write("velo.yaml", member(owners=[{"kind": "User", "name": "dev"}]))
    once = krmfn("generate", "--config", "velo.yaml")
    assert krmfn("generate", "--config", "velo.yaml", stdin=once.out).out == once.out


def test_in_a_stream_the_namespace_says_whose_an_object_is():
    others = [thing("ConfigMap", "blank"), thing("ConfigMap", "theirs", "argocd")]
    objects = krmfn(stdin=stream([*others, member()])).objects
    assert [
        yaml.dump(item["metadata"], default_flow_style=True).strip()
        for item in objects
        if item["kind"] == "ConfigMap"
    ] == [
        "{name: theirs, namespace: argocd}",
        "{name: blank, namespace: velo}",
    ]
    assert krmfn(stdin=stream([*others, member(), member("b")])).rules == ["warning cannot-judge"]
