"""Entries that can match nothing get a warning, and valid ones that look odd get none."""

import pytest

from support import config, krmfn, member, stream, thing, write

IDLE = "entry-matches-nothing"


def exception(name):
    return {"member": name, "rule": "quota-key-locked", "reason": "a", "until": "2999-01-01"}


def results(*items):
    done = krmfn("generate", "--format=json", stdin=stream(items))
    assert done.code == 0, done.err
    assert {(result["severity"], result["tags"]["rule"]) for result in done.json["results"]} <= {
        ("warning", IDLE)
    }
    return {result["field"]["path"]: result["tags"]["fix"] for result in done.json["results"]}


def flagged(path, entries, found):
    """Each entry that has a finding, with its fix."""
    fixes = (found.get(path.format(index)) for index in range(len(entries)))
    return {entry: fix for entry, fix in zip(entries, fixes, strict=True) if fix}


@pytest.mark.parametrize(
    ("path", "spec_of", "valid", "unmatched"),
    [
        (
            "spec.reserved[{}]",
            lambda names: {"reserved": names},
            ["kube-*", "*-system", "team-?", "team-[0-9]*", "[!v]*x", "a"],
            {
                "monitoring, velo": "an entry of its own",
                "monitoring velo": "an entry of its own",
                "{a,b}": "an entry of its own",
                "monitoring ": "remove the space",
                "Monitoring": 'write "monitoring"',
                "kube-.*": "not a regular expression",
                "^kube-": "not a regular expression",
                "team-[0-9]+": "not a regular expression",
                "team-[A-Z]": "team-[a-z]",
                "kube\u2011*": "U+2011",
                "kube_system": "correct",
                "kube-": "correct",
                "": "correct",
            },
        ),
        (
            "spec.retire[{}]",
            lambda names: {"retire": names},
            ["long-gone"],
            {"old-*": "no patterns", "a,b": "of its own", "Old": '"old"', "members/a": "correct"},
        ),
        (
            "spec.exceptions[{}].member",
            lambda names: {"exceptions": list(map(exception, names))},
            ["not-here-yet"],
            {"*": "no patterns", "velo, cafe": "of its own", "Velo": '"velo"'},
        ),
        (
            "spec.templates[{}]",
            lambda names: {"templates": names},
            ["builtin:*", "templates/*", "oci://registry.example/templates/*"],
            {"builtin:Member": "", "builtin:member, builtin:hardened": "of its own"},
        ),
        (
            "spec.rules[allowed-registries][{}]",
            lambda names: {"rules": {"allowed-registries": names}},
            ["docker.io/library/", "*.example", "localhost", "host:5000/a_b", "*", "a.example:*"],
            {
                "a.example, b.example": "of its own",
                "https://registry.example": "no scheme",
                "docker.io/library/nginx:1": "no scheme, tag",
                "library/nginx": "docker.io/library/nginx",
                "Registry.example": '"registry.example"',
                "registry.example/.*": "not a regular expression",
            },
        ),
        (
            "spec.rules[allowed-storage-classes][{}]",
            lambda names: {"rules": {"allowed-storage-classes": names}},
            ["", "fast.ssd"],
            {"fast, slow": "of its own", "ssd-*": "no patterns", "Fast": '"fast"'},
        ),
        (
            "spec.rules[allowed-ingress-classes][{}]",
            lambda names: {"rules": {"allowed-ingress-classes": names}},
            ["nginx", "azure/application-gateway"],
            {"nginx traefik": "of its own"},
        ),
        (
            "spec.rules[required-labels].Pod[{}]",
            lambda names: {"rules": {"required-labels": {"Pod": names}}},
            ["app.kubernetes.io/name", "Team"],
            {"team, app": "of its own"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_in_a_platform(path, spec_of, valid, unmatched):
    entries = [*valid, *unmatched]
    found = flagged(path, entries, results(config("Platform", **spec_of(entries)), member()))
    assert list(found) == list(unmatched)
    assert {entry: fix for entry, fix in found.items() if unmatched[entry] not in fix} == {}


def test_kinds_that_need_labels():
    unmatched = [
        "deployment",
        "Deployments",
        "apps/Deployment",
        "Deploymnet",
        "Ingresses",
        "Job, Pod",
    ]
    valid = ["Deployment", "Route", "DeploymentConfig", "Rollout", "Certificate", "Server"]
    labels = {kind: ["team"] for kind in (*unmatched, *valid)}
    found = results(config("Platform", rules={"required-labels": labels}), member())
    assert list(found.values()) == [
        *['write "Deployment"'] * 4,
        'write "Ingress"',
        "give each name an entry of its own",
    ]


def test_settings_that_another_one_voids():
    platform = config(
        "Platform", ceilings={"cpu": 0.5, "requests.cpu": 8}, overcommit={"limits": 2}
    )
    assert list(results(platform, member())) == ["spec.ceilings.cpu", "spec.overcommit"]


def test_owners():
    valid = ["oidc:devs", "Domain Admins", "CN=devs,OU=groups", "system:serviceaccounts:velo"]
    unmatched = ["devs, ops", "devs ", "devs-*", "de\u200bvs", "system:serviceaccount:ci:runner"]
    owners = [{"kind": "Group", "name": name} for name in (*valid, *unmatched)]
    found = results(member(owners=owners))
    assert list(flagged("spec.owners[{}].name", [*valid, *unmatched], found)) == unmatched


def test_a_glob_for_templates_that_finds_no_folder_leaves_the_built_in_ones_allowed(repo):
    write("platform.yaml", config("Platform", templates=["template/*"]))
    write("members/velo/member.yaml", member())
    assert krmfn("build").rules == [f"warning {IDLE}"]
    assert krmfn("build", "--strict").code == 1


def test_in_a_config_of_rules():
    write("rules.yaml", config("Rules", **{"required-labels": {"configmap": ["team"]}}))
    done = krmfn("validate", "--config=rules.yaml", stdin=stream(thing("ConfigMap")))
    assert (done.code, done.rules) == (0, [f"warning {IDLE}"])


@pytest.mark.parametrize("spec", [{}, {"reserved": []}, {"reserved": ["*-system"]}])
def test_no_list_frees_the_namespace_of_krmfn(spec):
    items = [config("Platform", **spec), member("krmfn-system")]
    assert krmfn("generate", stdin=stream(items)).rules == ["error reserved-namespace"]
