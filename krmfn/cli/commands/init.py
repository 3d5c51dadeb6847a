"""`krmfn init`."""

from krmfn.cli.commands.flags import (
    DIR,
    Command,
    flag,
    repeated,
)

COMMANDS = {
    "init": Command(
        "scaffold.init",
        "start a platform repo, or add the review to a repo's CI",
        (
            DIR,
            flag(
                "--template", "the built-in template to start from", choices=("member", "hardened")
            ),
            flag("--workflow-only", "write only the CI workflow, for a repo that exists"),
            flag(
                "--ci",
                "default: github, or with --workflow-only the one that the repo seems to use",
                choices=("github", "gitea", "gitlab"),
            ),
            flag(
                "--deploy",
                "Argo CD reads a branch that CI renders (the default), or runs krmfn",
                choices=("branch", "plugin"),
            ),
            repeated(
                "--cluster",
                "a cluster to deploy to; may be repeated. With no server, Argo CD knows it by name",
                "NAME[=SERVER]",
            ),
            flag("--repo-url", "where Argo CD finds the repo (default: origin)", "URL"),
            flag("--team", "who must approve changes to the rules", "@TEAM"),
            flag("--install-from", "where CI installs krmfn from: a Git URL or a wheel", "SPEC"),
            flag("--image", "krmfn's default image, for CI and the plugin", "IMAGE"),
            flag("--kpt", "add a Kptfile and .krmignore"),
        ),
        "krmfn init platform --repo-url https://git.example/team/platform.git \\",
        "  --install-from git+https://git.example/team/krmfn.git@v0.2.0",
        "krmfn init --ci gitlab --deploy plugin --image registry.example/krmfn:0.2.0",
        "krmfn init --cluster dev=https://kubernetes.default.svc --cluster prod",
        "krmfn init --workflow-only --ci gitea",
    ),
}
