"""The commands. The parser, the completion and the reference are all made from this table."""

from typing import NamedTuple

from krmfn.cli import flags
from krmfn.cli.flags import Flag, count, flag, formats


class Command(NamedTuple):
    run: str  # MODULE.FUNCTION in this package, so that a run imports only its own command.
    summary: str
    flags: tuple[Flag, ...]
    examples: str


FILTER = Command(
    "function.run",
    """\
Expands Members into namespaces from a template, patches and validates them.

With no command, krmfn filters stdin. A ResourceList from kustomize or kpt is
processed by its functionConfig. In plain YAML each Member is expanded, and the
result is validated.""",
    (flags.CONFIG, *flags.FILTERING, flags.FILTER_FORMAT),
    """\
krmfn < member.yaml                   expand one Member
krmfn build --out rendered            render and validate a platform repo
krmfn review --base origin/main       what merging this branch would do
kustomize build . | krmfn validate    check objects before they are applied
krmfn explain Member.spec.quota       describe a field or a rule

exit codes: 0 done, 1 the input is rejected, 2 usage or environment error""",
)

_FUNCTIONS = {
    "generate": Command(
        "function.generate",
        "expand each Member, and validate it against the nearest platform.yaml",
        (flags.PATHS, flags.CONFIG, *flags.FILTERING, flags.OBJECT_FORMAT),
        """\
krmfn generate members/velo/member.yaml
krmfn generate --platform platform.yaml < member.yaml""",
    ),
    "mutate": Command(
        "function.mutate",
        "change objects with a function config",
        (flags.PATHS, flags.CONFIG, *flags.FILTERING, flags.OBJECT_FORMAT),
        """\
krmfn mutate --config set-labels.yaml manifests/
kustomize build . | krmfn mutate --config member.yaml""",
    ),
    "validate": Command(
        "function.validate",
        "report what the API server or the Platform would reject",
        (flags.PATHS, flags.CONFIG, *flags.FILTERING, *flags.LIVE, flags.FILTER_FORMAT),
        """\
krmfn validate manifests/ --strict
kustomize build . | krmfn validate | kubectl apply -f -""",
    ),
    "post-render": Command(
        "plugin.post_render",
        "filter what helm has rendered",
        (
            flags.CONFIG,
            flag(
                "--results", "also write the findings to this file, since helm hides stderr", "FILE"
            ),
            *flags.FILTERING,
        ),
        """\
krmfn post-render --config rules.yaml < rendered.yaml
helm template shop ./chart --post-renderer krmfn \\
  --post-renderer-args=--config=rules.yaml --post-renderer-args=--results=findings.txt""",
    ),
}

_REPO = {
    "init": Command(
        "scaffold.init",
        "start a platform repo",
        (
            flags.DIR,
            flag(
                "--template", "the built-in template to start from", choices=("member", "hardened")
            ),
            flag("--ci", "default: github", choices=("github", "gitea", "gitlab")),
            flag(
                "--deploy",
                "Argo CD reads a branch that CI renders (the default), or runs krmfn",
                choices=("branch", "plugin"),
            ),
            flag("--repo-url", "where Argo CD finds the repo (default: origin)", "URL"),
            flag("--team", "who must approve changes to the rules", "@TEAM"),
            flag("--install-from", "where CI installs krmfn from: a Git URL or a wheel", "SPEC"),
            flag("--image", "an image with krmfn and git, for CI and the plugin", "IMAGE"),
            flag("--kpt", "add a Kptfile and .krmignore"),
        ),
        """\
krmfn init platform --repo-url https://git.example/team/platform.git \\
  --install-from git+https://git.example/team/krmfn.git@v0.1.0
krmfn init --ci gitlab --deploy plugin --image registry.example/krmfn:ci""",
    ),
    "member add": Command(
        "scaffold.add",
        "write members/NAME/member.yaml",
        (
            flags.NAME,
            flags.REPO,
            flag("--description", "what the namespace is for", "TEXT"),
            flag("--template", "the template, if the Platform has several", "NAME"),
            flag("--tier", "a tier of the template", "NAME"),
            flag("--quota", "a quota entry; may be repeated", "KEY=VALUE", action="append"),
            flag(
                "--owner --owners",
                "a Group (the default), User or ServiceAccount",
                "[KIND:]NAME",
                action="append",
            ),
            flags.REPORT_FORMAT,
        ),
        "krmfn member add velo --quota requests.cpu=2 --owner Group:velo-devs",
    ),
    "member convert": Command(
        "scaffold.convert",
        "turn a kustomization into a Member with the same objects",
        (flags.NAME, flags.REPO, flags.REPORT_FORMAT),
        "krmfn member convert gemeinde",
    ),
    "build": Command(
        "build.run",
        "render and validate a platform repo, or one member's folder",
        (
            flags.DIR,
            flag("--out", "write DIR/NAME/krmfn.yaml for each member", "DIR"),
            flag("--check", "write nothing; fail if --out is stale"),
            *flags.VALIDATION,
            flags.OBJECT_FORMAT,
        ),
        """\
krmfn build                           print every member's objects
krmfn build members/velo              one member
krmfn build --out rendered --check    in CI: fail if rendered/ is stale""",
    ),
    "review": Command(
        "review.run",
        "show what merging the working tree into a base would do",
        (
            flags.DIR,
            flag("--base", "the branch to merge into; its rules apply", "REF", required=True),
            flag("--allow-delete", "allow deleting this namespace", "NAME", action="append"),
            flag("--strict", "also exit with 1 if the verdict is attention"),
            flags.CRDS,
            flags.OFFLINE,
            *flags.LIVE,
            formats("terminal", *flags.REPORT_FORMATS),
        ),
        """\
krmfn review --base origin/main
krmfn review --base origin/main --format markdown > comment.md
krmfn review --base main --allow-delete gemeinde

verdicts: accept and attention exit with 0, reject with 1""",
    ),
}

_ANALYSIS = {
    "simulate": Command(
        "simulate.run",
        "apply objects in order to a model of the API server",
        (
            flags.PATHS,
            flag("--nodes", "the number of nodes, for DaemonSets", "N", type=count),
            flag("-n --namespace", "for objects that have no namespace", "NAME"),
            flags.CRDS,
            *flags.LIVE,
            *flags.REPORTING,
            flags.TRUST_KCL,
        ),
        """\
krmfn simulate members/velo           a member and its workloads
krmfn simulate member.yaml app.yaml --nodes 3
kustomize build . | krmfn simulate --format json""",
    ),
    "capacity": Command(
        "capacity.run",
        "compare the members' quotas with the cluster",
        (
            flags.DIR,
            flag("--platform", "the Platform with the capacity", "FILE"),
            *flags.LIVE,
            *flags.REPORTING,
        ),
        """\
krmfn capacity
krmfn capacity --format json""",
    ),
    "reach": Command(
        "reach.run",
        "check whether one namespace or workload may connect to another",
        (
            flag("ends", "NAMESPACE[/WORKLOAD] or an IP address", "FROM TO", nargs="*"),
            flag("--port", "like 80, 53/UDP or http (default: any)", "N"),
            flag("--repo", "a platform repo, or any manifests", "DIR", dest="dir"),
            *flags.REPORTING,
        ),
        """\
krmfn reach                           who can reach whom
krmfn reach gemeinde velo             on any port
krmfn reach velo/shop velo/db --port 5432
krmfn reach velo 192.0.2.7 --port 53/UDP""",
    ),
}

_LIVE = {
    "diff": Command(
        "live.diff",
        "show what apply would change in the cluster",
        (*flags.TARGET, *flags.PLANNING),
        """\
krmfn diff .                          a platform repo
krmfn diff app.yaml -n velo --prune

exits with 1 if there is a difference""",
    ),
    "apply": Command(
        "live.apply",
        "validate everything, then apply it with server-side apply",
        (
            *flags.TARGET,
            *flags.PLANNING,
            flag("--force-conflicts", "take over fields that another manager owns"),
            *flags.WRITING,
            flag("-y --yes", "with --prune: delete objects that hold data without asking"),
        ),
        """\
krmfn apply members/velo --wait
krmfn apply app.yaml -n shop --create-namespace""",
    ),
    "delete": Command(
        "live.delete",
        "remove what krmfn applied",
        (
            *flags.TARGET,
            *flags.WRITING,
            flag("-y --yes", "delete a namespace or data without asking"),
        ),
        """\
krmfn delete members/gemeinde
krmfn delete app.yaml -n shop --yes --wait""",
    ),
    "check": Command(
        "check.run",
        "check that each member is deployed, in sync, and limited by its quota",
        (flags.DIR, flags.PLATFORM, *flags.CONNECTION, *flags.REPORTING),
        "krmfn check",
    ),
}

_IN_CLUSTER = {
    "crds": Command(
        "operate.crds",
        "print the CRDs of Member and KCLRun",
        (),
        "krmfn crds | kubectl apply --server-side -f -",
    ),
    "manifests": Command(
        "operate.manifests",
        "print the manifests of the controller and the webhook",
        (
            flag("--image", "an image of krmfn", "IMAGE", required=True),
            flag("-n --namespace", "default: krmfn-system", "NAME"),
            flag(
                "--repo", "include this repo's Platform, templates and policies", "DIR", dest="dir"
            ),
            flags.CONFIGS,
            flags.TRUST,
            flags.TRUST_KCL,
            flag(
                "--ca-bundle",
                "the CA of your own certificate (default: cert-manager)",
                "FILE",
            ),
        ),
        "krmfn manifests --image registry.example/krmfn:0.1.0 --repo . | krmfn apply --wait",
    ),
    "controller": Command(
        "operate.controller",
        "reconcile each Member's objects in the cluster",
        (
            *flags.SERVER_CONFIG,
            flag(
                "-n --namespace", "the namespace of the Lease (default: the controller's)", "NAME"
            ),
            flag("--workers", "default: 4", "N", type=count),
            *flags.CONNECTION,
            flags.OFFLINE,
        ),
        "krmfn controller --repo /platform",
    ),
    "serve": Command(
        "operate.serve",
        "run the admission webhook",
        (
            flag("--tls-cert", "the certificate; reloaded when it changes", "FILE", required=True),
            flag("--tls-key", "the certificate's private key", "FILE", required=True),
            flag("--listen", "default: 127.0.0.1:8443", "HOST:PORT"),
            flags.CONFIGS,
            flags.TRUST,
            flags.TRUST_KCL,
            *flags.SERVER_CONFIG,
            flag("-n --namespace", "the webhook's namespace, which it skips", "NAME"),
            *flags.CONNECTION,
            flags.OFFLINE,
        ),
        "krmfn serve --tls-cert tls.crt --tls-key tls.key --listen :8443 --config sidecar.yaml",
    ),
}

_CUSTOM = {
    "test": Command(
        "test.run",
        "run test cases for templates and policies",
        (
            flags.DIR,
            flag("--update", "save each case's result as the expected result"),
            flags.OFFLINE,
            flags.REPORT_FORMAT,
        ),
        """\
krmfn test
krmfn test tests/policies --update
krmfn test --format junit > report.xml""",
    ),
    "fetch": Command(
        "sources.fetch",
        "download remote templates and modules into the cache",
        (
            flag(
                "paths", "addresses, or files and folders that refer to them", "SOURCE", nargs="*"
            ),
            flags.REPORT_FORMAT,
        ),
        """\
krmfn fetch                           every source of this repo
KRMFN_CACHE_DIR=cache krmfn fetch oci://registry.example/team/member:v1""",
    ),
    "push": Command(
        "sources.push",
        "publish a template or a module as an OCI artifact",
        (
            flag("dir", "the folder to publish", "DIR"),
            flag("address", "where to publish it", "oci://HOST/NAME:TAG"),
            flags.REPORT_FORMAT,
        ),
        "krmfn push templates/member oci://registry.example/team/member:v1",
    ),
}

_HELP = {
    "functions": Command(
        "catalogue.functions",
        "list the functions, and the optional rules that a Platform can enable",
        (flags.TEXT_OR_JSON,),
        "krmfn functions",
    ),
    "explain": Command(
        "explain.run",
        "describe a kind, a field or a rule",
        (
            flag("topic", "default: list all kinds and rules", "KIND[.FIELD]|RULE", nargs="?"),
            flags.TEXT_OR_JSON,
        ),
        """\
krmfn explain Member.spec.allow
krmfn explain quota-above-ceiling""",
    ),
    "schema": Command(
        "catalogue.schema",
        "print a kind's JSON Schema, or the schemas of a KCL module as OpenAPI",
        (flag("topic", "a kind, a path or an address", "KIND|MODULE"), flags.STRICT, flags.OFFLINE),
        """\
krmfn schema Member > member.schema.json
krmfn schema examples/kcl/web-service""",
    ),
    "completion": Command(
        "completion.run",
        "print a shell completion script",
        (flag("tool", "the shell", choices=("bash", "zsh", "fish")),),
        "source <(krmfn completion bash)",
    ),
    "plugin install": Command(
        "plugin.install",
        "register krmfn with another tool",
        (
            flag("tool", "the tool", choices=("kustomize", "helm", "kubectl")),
            flag("--dir", "the plugin directory (default: the tool's)", "DIR"),
        ),
        """\
krmfn plugin install kustomize
kustomize build --enable-alpha-plugins members/velo""",
    ),
}

GROUPS = {
    "functions": _FUNCTIONS,
    "a platform repo": _REPO,
    "offline analysis": _ANALYSIS,
    "a live cluster": _LIVE,
    "inside a cluster": _IN_CLUSTER,
    "custom templates and policies": _CUSTOM,
    "help and set-up": _HELP,
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
