"""The publish script, the review jobs and the sidecar, run with real git and a real API server."""

import base64
import http.server
import re
import shutil
import threading
from pathlib import Path

import pytest
import yaml

from support import ROOT, krmfn, member, program, run, thing, workload, write
from support.git import commit, git
from support.git_hosts import GitLab, job_environment

pytestmark = pytest.mark.programs

OLD_REPO = Path(__file__).parent / "repo-0.1"  # As `krmfn init` of 0.1 wrote it, for each CI.


class Forge:
    """A bare `origin`, and the working directory as the clone from which main is pushed."""

    def __init__(self, folder):
        self.folder, self.origin, self._jobs = folder, folder / "origin.git", 0
        git("init", "--initial-branch=main")
        git("init", "--bare", "--initial-branch=main", self.origin)

    def merge(self, *names):
        for name in names:
            write(f"members/{name}/member.yaml", member(name, template="../../templates/member"))
        commit()
        git("push", "--force", self.origin, "HEAD:refs/heads/main")

    def job(self):
        """A checkout as a runner makes it: shallow, and with a detached HEAD."""
        self._jobs += 1
        place = self.folder / f"job-{self._jobs}"
        git("clone", "--depth=1", f"file://{self.origin}", place)
        git("switch", "--detach", cwd=place)
        return place

    @property
    def published(self):
        return git("ls-tree", "--name-only", "deploy:rendered", cwd=self.origin).split()

    @property
    def history(self):
        return git("rev-list", "deploy", cwd=self.origin).split()


def publish(job):
    done = run("sh", ".krmfn/publish.sh", cwd=job)
    assert git("status", "--porcelain", cwd=job) == ""
    return done


def meanwhile(job, hook, script):
    """Lets something else happen once, in the middle of the job."""
    unset = "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE"
    write(job / ".git/hooks" / hook, f'#!/bin/sh\nrm "$0"\n{unset}\n{script}\n').chmod(0o755)


@pytest.fixture
def forge(tmp_path_factory):
    krmfn("init")
    made = Forge(tmp_path_factory.mktemp("forge"))
    made.merge("velo")
    return made


def test_a_late_or_repeated_job_changes_nothing(forge):
    late = forge.job()
    forge.merge("cafe")
    newest = forge.job()
    assert publish(newest).code == 0
    history = forge.history
    assert [publish(job).code for job in (late, newest)] == [0, 0]
    assert (forge.published, forge.history) == (["cafe", "velo"], history)


def test_a_late_job_stands_in_for_a_newer_one_that_was_cancelled(forge):
    late = forge.job()
    forge.merge("cafe")
    assert (publish(late).code, forge.published) == (0, ["cafe", "velo"])


@pytest.mark.parametrize("undo", ["revert --no-edit HEAD", "reset --hard HEAD~"])
def test_what_main_has_taken_back_stays_gone(forge, undo):
    forge.merge("cafe")
    regretted = forge.job()
    publish(regretted)
    git(*undo.split())
    git("push", "--force", forge.origin, "main")
    for job in (forge.job(), regretted):
        assert (publish(job).code, forge.published) == (0, ["velo"])


def test_a_newest_commit_that_does_not_build_is_no_reason_to_go_back(forge):
    late = forge.job()
    forge.merge("cafe")
    publish(forge.job())
    history = forge.history
    write("platform.yaml", "a: [")
    forge.merge()
    assert (publish(late).code, forge.history) == (1, history)


@pytest.mark.parametrize("is_first", [True, False], ids=["no deploy branch yet", "later"])
def test_a_job_that_is_overtaken_at_the_push_starts_again(forge, is_first):
    if not is_first:
        publish(forge.job())
    forge.merge("cafe")
    slow, fast = forge.job(), forge.job()
    overtake = "git rm -rq members/cafe && cp -R members/velo members/chor"
    overtake += " && sed -i.old s/velo/chor/ members/chor/*.yaml && rm members/chor/*.old"
    overtake += " && git add . && git -c user.name=a -c user.email=a@example.com commit -qm swap"
    overtake += " && git push -q origin HEAD:main && sh .krmfn/publish.sh"
    meanwhile(slow, "pre-push", f"cd {fast} && {overtake}")
    done = publish(slow)
    assert (done.code, "rejected" in done.err, forge.published) == (0, True, ["chor", "velo"])
    assert git("log", "deploy", "--", "rendered/cafe", cwd=forge.origin) == ""


@pytest.mark.parametrize(("hook", "commits"), [("post-commit", 0), ("pre-push", 2)])
def test_a_revert_that_needs_no_push_of_its_own_still_wins(forge, hook, commits):
    publish(forge.job())
    before = len(forge.history)
    forge.merge("cafe")
    slow = forge.job()
    git("revert", "--no-edit", "HEAD")
    meanwhile(slow, hook, f"git -C {Path.cwd()} push -q {forge.origin} main")
    assert (publish(slow).code, forge.published) == (0, ["velo"])
    assert len(forge.history) - before == commits


def test_a_late_job_leaves_a_changed_workflow_to_its_own_job(forge):
    late = forge.job()
    publish(late)
    workflow = Path(".github/workflows/krmfn.yaml")
    workflow.write_text(workflow.read_text() + "# Another krmfn.\n")
    forge.merge("cafe")
    done = publish(late)
    assert (done.code, "Nothing is published" in done.err, forge.published) == (0, True, ["velo"])


def test_what_goes_wrong_on_origin_fails_the_job(forge):
    job = forge.job()
    write(forge.origin / "hooks/pre-receive", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert publish(job).code == 2
    git("branch", "--move", "main", "trunk", cwd=forge.origin)
    assert "origin has no branch main" in publish(job).err
    shutil.rmtree(forge.origin)
    assert publish(job).code == 2


def test_on_the_way_to_clusters_the_old_files_stay_until_the_manuals_command_removes_them(forge):
    publish(forge.job())
    write("platform.yaml", Path("platform.yaml").read_text() + "  clusters: [{name: dev}]\n")
    forge.merge("cafe")
    assert (publish(forge.job()).code, forge.published) == (0, ["dev", "velo"])

    page = (ROOT / "docs/set-up-a-platform.md").read_text("utf-8")
    command = re.search("`(git rm .*)`", page)[1]
    git("clone", "--branch=deploy", forge.origin, clone := forge.folder / "clone")
    assert run("sh", "-c", command, cwd=clone).out == "rm 'rendered/velo/krmfn.yaml'\n"
    git("commit", "--message=tidy", cwd=clone)
    git("push", cwd=clone)
    history, done = forge.history, publish(forge.job())
    assert (done.code, done.rules, forge.history, forge.published) == (0, [], history, ["dev"])


def gitlab_review(job, target, own, **more):
    script = yaml.safe_load((job / ".gitlab-ci.yml").read_text())["review"]["script"]
    variables = {
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_PROJECT_URL": target,
        "CI_PROJECT_URL": own,
    }
    return run(
        "sh", "-e", "-c", "\n".join(script), cwd=job, env=job_environment(**variables, **more)
    )


def fork_without_velo(forge):
    """The job's checkout of a fork that has removed a member on its main."""
    git("clone", forge.origin, fork := forge.folder / "fork")
    git("rm", "-r", "members/velo", cwd=fork)
    (fork / "review.xml").symlink_to(write(forge.folder / "elsewhere", "untouched"))
    git("add", ".", cwd=fork)
    git("commit", "--message=remove", cwd=fork)
    for name in ("main", "origin/base", "origin/main"):
        git("tag", name, "HEAD", cwd=fork)
    git("clone", fork, job := forge.folder / "fork-job")
    return job


@pytest.fixture
def gitlab(tmp_path_factory):
    krmfn("init", "--ci=gitlab")
    made = Forge(tmp_path_factory.mktemp("gitlab"))
    made.merge("velo", "cafe")
    return made


def test_a_merge_request_from_a_fork_is_compared_with_the_target(gitlab):
    job = fork_without_velo(gitlab)
    done = gitlab_review(job, f"file://{gitlab.folder}/origin", "fork")
    assert (done.code, "[namespace-orphaned]" in done.out) == (1, True), done.err
    assert "namespace-orphaned" in (job / "review.xml").read_text()
    assert (gitlab.folder / "elsewhere").read_text() == "untouched"


def test_the_job_keeps_one_note_on_the_merge_request(gitlab):
    job = fork_without_velo(gitlab)
    with GitLab().serving() as host:
        done = gitlab_review(job, f"file://{gitlab.folder}/origin", "fork", **host.variables)
    assert (done.code, host.writes, "reject" in host.texts[0]) == (1, ["POST"], True), done.err


def test_in_the_target_project_the_runners_own_remote_is_used(gitlab):
    """So too for a merged results pipeline, whose commit already has the target as a parent."""
    git("clone", gitlab.origin, job := gitlab.folder / "job")
    git("switch", "--create", "request", cwd=job)
    git("rm", "-r", "members/velo", cwd=job)
    git("commit", "--message=remove", cwd=job)
    git("switch", "--detach", "main", cwd=job)
    git("merge", "--no-ff", "--no-edit", "request", cwd=job)
    assert "[namespace-orphaned]" in gitlab_review(job, "out-of-reach", "out-of-reach").out


def test_a_private_target_is_read_with_the_job_token_or_not_at_all(gitlab):
    login = "Basic " + base64.b64encode(b"gitlab-ci-token:allowed").decode()

    class Private(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=gitlab.folder)

        def do_GET(self):
            if self.headers["Authorization"] == login:
                return super().do_GET()
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            return self.end_headers()

    job = fork_without_velo(gitlab)
    gitlab.merge("chor")
    git("update-server-info", cwd=gitlab.origin)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Private) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        target = f"http://127.0.0.1:{server.server_port}/origin"
        refused, allowed = (
            gitlab_review(job, target, "fork", CI_JOB_TOKEN=token, no_proxy="127.0.0.1")
            for token in ("not-listed", "allowed")
        )
        server.shutdown()
    assert (refused.code, refused.out, "Nothing is reviewed" in refused.err) == (2, "", True)
    assert ("not-listed" in refused.err, "[namespace-orphaned]" in allowed.out) == (False, True)


@pytest.mark.parametrize("ci", ["github", "gitea"])
def test_no_tag_stands_for_the_base_and_no_file_of_a_pull_request_is_run(ci, tmp_path_factory):
    krmfn("init", f"--ci={ci}")
    forge = Forge(tmp_path_factory.mktemp("forge"))
    forge.merge("velo")
    jobs = yaml.safe_load(Path(f".{ci}/workflows/krmfn.yaml").read_text())["jobs"]
    steps = [step for job in jobs.values() for step in job["steps"]]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    job = forge.job()
    shutil.rmtree(job / "members/velo")
    for name in ("krmfn/__init__.py", "yaml.py", "sitecustomize.py"):
        write(job / name, f"open({str(forge.folder / 'ran')!r}, 'w')")
    git("add", "--all", cwd=job)
    git("commit", "--message=remove", cwd=job)
    git("tag", "origin/main", cwd=job)
    step = next(step for step in steps if step.get("name") == "Review")
    variables = {
        "BASE": step["env"]["BASE"].replace("${{ github.base_ref }}", "main"),
        "RUNNER_TEMP": str(forge.folder),
        "GITHUB_STEP_SUMMARY": str(forge.folder / "summary"),
    }
    done = run("bash", "-e", "-c", step["run"], cwd=job, env=job_environment(**variables))
    assert (done.code, "namespace-orphaned" in done.out) == (1, True), done.err
    assert not (forge.folder / "ran").exists()


def sidecar_refusal(cluster):
    """What a namespace that enforces `restricted` says to the repo-server's pod."""
    strict = {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
    cluster.create(thing("Namespace", "restricted-argocd", metadata=strict))
    cluster.wait_for(lambda: cluster.get("ServiceAccount", "default", "restricted-argocd"))
    # Argo CD sets these on each container, so a sidecar inherits none of them.
    own = {"runAsNonRoot": True, "allowPrivilegeEscalation": False}
    own |= {"capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}
    server = workload(
        name="argocd-repo-server",
        container={"securityContext": own},
        pod={"volumes": [{"name": name, "emptyDir": {}} for name in ("var-files", "plugins")]},
    )
    listing = {"resources": [write("server.yaml", server).name], "components": ["argocd"]}
    write("kustomization.yaml", listing)
    spec = run("kustomize", "build").one("Deployment")["spec"]["template"]["spec"]
    assert len(spec["containers"]) == 2
    accepted, answer = cluster.create(thing("Pod", "a", "restricted-argocd", spec=spec), True)
    return None if accepted else answer["message"]


def upgrade(flags):
    """The manual's steps, with this repo's flags."""
    section = (ROOT / "docs/upgrading.md").read_text("utf-8").partition("Renew the jobs")[2]
    script = re.search(r"(?s)```shell\n(.*?)```", section)[1]
    assert "--ci github --deploy branch" in script
    program("git")
    done = run("sh", "-e", "-c", script.replace("--ci github --deploy branch", flags))
    assert done.code == 0, done.err


def test_the_sidecar_is_restricted_also_after_the_steps_for_an_old_repo(cluster):
    shutil.copytree(OLD_REPO, ".", dirs_exist_ok=True)
    git("init")
    assert 'violates PodSecurity "restricted' in sidecar_refusal(cluster)
    upgrade("--ci github --deploy plugin --image registry.example/krmfn:1")
    assert sidecar_refusal(cluster) is None


def test_the_steps_for_an_old_repo_mend_its_jobs_and_keep_its_rules(tmp_path_factory):
    shutil.copytree(OLD_REPO, ".", dirs_exist_ok=True)
    write("platform.yaml", Path("platform.yaml").read_text() + "  reserved: [ours]\n")
    forge = Forge(tmp_path_factory.mktemp("forge"))
    forge.merge("velo")
    old = forge.job()
    publish(old)
    first = forge.history

    upgrade("--ci gitlab --deploy branch")
    changed = git("diff", "--name-only").split()
    assert changed == [".gitlab-ci.yml", ".krmfn/publish.sh"]
    forge.merge()
    late = forge.job()
    forge.merge("cafe")
    assert [publish(job).code for job in (forge.job(), late)] == [0, 0]
    assert (forge.published, forge.history[1:]) == (["cafe", "velo"], first)
    assert (
        gitlab_review(fork_without_velo(forge), f"file://{forge.folder}/origin", "fork").code == 1
    )

    # The old script still takes the branch back, as the manual says, and any newer job repairs it.
    assert (publish(old).code, forge.published) == (0, ["velo"])
    assert (publish(late).code, forge.published) == (0, ["cafe", "velo"])
