"""`krmfn init`."""

import os
from collections.abc import Container, Sequence

from krmfn.cli import console
from krmfn.cli.options import Options
from krmfn.core import atomic
from krmfn.core.errors import UsageError
from krmfn.core.text import printable
from krmfn.core.words import format_list, pluralize
from krmfn.files.tree import DiskTree
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER
from krmfn.scaffold import (
    application_set,
    destinations,
    existing_platform,
    existing_repo,
    new_repo,
    workflows,
)
from krmfn.tenancy import layout


class InitOptions(Options):
    dir: str = "."
    workflow_only: bool = False
    template: str | None = None
    ci: str | None = None
    deploy: str | None = None
    cluster: Sequence[str] = ()
    repo_url: str | None = None
    team: str | None = None
    install_from: str | None = None
    image: str | None = None
    kpt: bool = False


def init(options: InitOptions) -> int:
    for value in (options.repo_url, options.team, options.install_from, options.image):
        if value and (not value.isprintable() or "${{" in value):
            raise UsageError(f"{value!r} cannot be used in a workflow")
    if options.workflow_only:
        _add_workflow(options)
    elif options.cluster and (path := layout.platform_file(DiskTree(), options.dir)):
        raise UsageError(f"list the clusters under `clusters` in {path}, and drop --cluster")
    else:
        _set_up(options)
    return 0


def _set_up(options: InitOptions) -> None:
    """Starts a repo, or completes one whose Platform lists clusters."""
    top, own = options.dir, existing_platform.with_clusters(options.dir)
    written = application_set.written_in(top) if own else application_set.Written()
    url = options.repo_url or written.url or new_repo.origin_url(top)
    choices = new_repo.Choices(
        template=options.template or "member",
        ci=options.ci or "github",
        deploy=options.deploy or ("plugin" if written.has_plugin else "branch"),
        url=url or "https://git.example/platform.git",
        team=options.team or "@platform-team",
        install_from=options.install_from,
        image=options.image,
        sidecar_image=options.image or "localhost/krmfn:dev",
        kpt=options.kpt,
        clusters=destinations.of_platform(own) if own else destinations.from_flags(options.cluster),
    )
    files = existing_platform.missing_files(top, own, choices) if own else new_repo.files(choices)
    paths = {os.path.normpath(os.path.join(top, path)): text for path, text in files.items()}
    renewed = os.path.normpath(os.path.join(top, application_set.PATH)) if written.url else None
    try:
        atomic.create({path: text for path, text in paths.items() if path != renewed})
        atomic.write_all({path: text for path, text in paths.items() if path == renewed})
    except UsageError as error:
        if own or not any(map(os.path.lexists, paths)):
            raise
        raise UsageError(
            f"{error}; to add only the review to its CI, use --workflow-only"
        ) from None
    if not files:
        console.note("wrote nothing: the ApplicationSet for these clusters is there already")
        return
    what = format_list(list(files)) if len(files) < 3 else pluralize(len(files), "file")
    console.note(f"wrote {what} in {printable(os.path.join(top, ''))}\nnext:")
    if not url:
        console.note(f"  - set repoURL and sourceRepos in {application_set.PATH}")
    _note_steps(options, choices, files)
    _note_deploying(choices, files, written)


def _note_steps(options: InitOptions, choices: new_repo.Choices, files: Container[str]) -> None:
    if "CODEOWNERS" in files and not options.team:
        console.note("  - name the platform team in CODEOWNERS")
    if has_workflow := workflows.PATHS[choices.ci] in files:
        _note_variables(options, choices.ci)
    elif new_repo.PUBLISH_SCRIPT in files:
        console.note("  - have CI review and publish: krmfn init --workflow-only")
    if "argocd/repo-server.yaml" in files and not options.image:
        console.note("  - name krmfn's image in argocd/repo-server.yaml")
    if has_workflow:
        console.note("  - protect main: require the review job and the code owners' approval")


def _note_deploying(
    choices: new_repo.Choices, files: Container[str], written: application_set.Written
) -> None:
    path = application_set.PATH
    home = (IN_CLUSTER, IN_CLUSTER_SERVER)
    if others := [one.name for one in choices.clusters if (one.server or one.name) not in home]:
        console.note(f"  - see that `argocd cluster list` has {format_list(others)}")
    if written.deletes:
        console.note(
            f"  - first set preserveResourcesOnDeletion in {path} and apply it, "
            "or Argo CD deletes the objects of each Application that gets a new name"
        )
    if is_beside := existing_platform.PROPOSAL in files:
        console.note(f"  - carry over your own edits, then: mv {existing_platform.PROPOSAL} {path}")
    if is_beside or written.url:
        published = "merged" if choices.deploy == "plugin" else "merged and published"
        console.note(f"  - once that is {published}: kubectl apply -f {path}")
    else:
        console.note(f"  - give it to Argo CD: kubectl apply -f {path}")
    if f"{layout.MEMBERS}/README.md" in files:
        console.note("  - add the first namespace: krmfn member add NAME")


def _add_workflow(options: InitOptions) -> None:
    for name in ("template", "deploy", "cluster", "repo_url", "team", "kpt"):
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
    console.note("  - protect the default branch: require the review job")


def _note_variables(options: InitOptions, ci: str) -> None:
    if not (options.install_from or options.image):
        console.note("  - set the CI variable KRMFN_INSTALL_FROM to a Git URL or wheel of krmfn")
    if ci == "gitlab":
        console.note("  - for comments, set the CI variable GITLAB_TOKEN to a token with scope api")
    if ci != "github":
        console.note(
            "  - to keep the cache, set the CI variable KRMFN_TRUST_CACHE to true; "
            "whoever may run a job can then write it"
        )
