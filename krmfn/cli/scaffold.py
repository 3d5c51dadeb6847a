"""`krmfn init`."""

import os

from krmfn.cli import console
from krmfn.cli.options import Options
from krmfn.core import atomic
from krmfn.core.errors import UsageError
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.scaffold import existing_repo, new_repo


class InitOptions(Options):
    dir: str = "."
    workflow_only: bool = False
    template: str | None = None
    ci: str | None = None
    deploy: str | None = None
    repo_url: str | None = None
    team: str | None = None
    install_from: str | None = None
    image: str | None = None
    kpt: bool = False


def init(options: InitOptions) -> int:
    for value in (options.repo_url, options.team, options.install_from, options.image):
        if value and (not value.isprintable() or "${{" in value):
            raise UsageError(f"{value!r} cannot be used in a workflow")
    (_add_workflow if options.workflow_only else _start_repo)(options)
    return 0


def _start_repo(options: InitOptions) -> None:
    folder = options.dir
    url = options.repo_url or new_repo.origin_url(folder)
    choices = new_repo.Choices(
        template=options.template or "member",
        ci=options.ci or "github",
        deploy=options.deploy or "branch",
        url=url or "https://git.example/platform.git",
        team=options.team or "@platform-team",
        install_from=options.install_from,
        image=options.image,
        sidecar_image=options.image or "localhost/krmfn:dev",
        kpt=options.kpt,
    )
    files = new_repo.files(choices)
    paths = {os.path.normpath(os.path.join(folder, path)): text for path, text in files.items()}
    try:
        atomic.create(paths)
    except UsageError as error:
        if not any(map(os.path.lexists, paths)):
            raise
        raise UsageError(
            f"{error}; to add only the review to its CI, use --workflow-only"
        ) from None
    where = printable(os.path.join(folder, ""))
    console.note(f"wrote {pluralize(len(files), 'file')} in {where}\nnext:")
    if not url:
        console.note("  - set repoURL and sourceRepos in apps/members.yaml")
    if not options.team:
        console.note("  - name the platform team in CODEOWNERS")
    _note_variables(options, choices.ci)
    if options.deploy == "plugin" and not options.image:
        console.note("  - name krmfn's image in argocd/repo-server.yaml")
    console.note("  - protect main: require the review job and the code owners' approval")
    console.note("  - give it to Argo CD: kubectl apply -f apps/members.yaml")
    console.note("  - add the first namespace: krmfn member add NAME")


def _add_workflow(options: InitOptions) -> None:
    for name in ("template", "deploy", "repo_url", "team", "kpt"):
        if getattr(options, name):
            flag = name.replace("_", "-")
            raise UsageError(f"--{flag} is for a new repo; drop it, or --workflow-only")
    path, workflow = existing_repo.workflow(
        options.dir, options.ci, options.install_from, options.image
    )
    file = os.path.normpath(os.path.join(options.dir, path))
    atomic.create({file: workflow.text})
    console.note(f"wrote {printable(file)}\nnext:")
    if workflow.stage:
        console.note(f"  - add `- local: {path}` to the `include:` of .gitlab-ci.yml")
        console.note("  - check that its `workflow: rules` start a pipeline for a merge request")
    _note_variables(options, workflow.ci)
    if workflow.uses_image and workflow.renders:
        console.note("  - add kustomize and helm to the image, if the repo uses them")
    console.note("  - protect the default branch: require the review job")


def _note_variables(options: InitOptions, ci: str) -> None:
    if not (options.install_from or options.image):
        console.note("  - set the CI variable KRMFN_INSTALL_FROM to a Git URL or wheel of krmfn")
    if ci == "gitlab":
        console.note("  - for comments, set the CI variable GITLAB_TOKEN to a token with scope api")
