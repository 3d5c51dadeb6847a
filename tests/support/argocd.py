"""A real Argo CD with default settings, a Git server, and the cluster that it deploys to."""

import contextlib
import http.client
import json
import os
import secrets
import time
from base64 import b64encode
from fnmatch import fnmatchcase

from krmfn.core.data import dig_list
from support import program, remotes, thing, write
from support.argocd_status import (
    APPROVAL,
    REFRESH,
    REFRESH_SET,
    Application,
    annotations,
    generator_error,
    is_going,
    key_of,
    uid,
)
from support.control_plane import ControlPlane
from support.git import git
from support.network import loopback_only

KINDS = ("Application", "ApplicationSet", "AppProject")
PATIENCE = 600  # Seconds. Only a test that fails waits so long.

_API = "/apis/argoproj.io/v1alpha1/namespaces/argocd"
_REDIS, _REPO_SERVER, _SERVER = 6379, 8081, 8080  # The network is ours, so every port is free.


def open_definition(group, kind, **version):
    """The CRD of a namespaced kind that takes any field."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version |= {"name": "v1alpha1", "served": True, "storage": True, "schema": schema}
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
    return thing(
        "CustomResourceDefinition",
        f"{plural}.{group}",
        api_version="apiextensions.k8s.io/v1",
        spec=spec | {"versions": [version]},
    )


class ArgoCD(ControlPlane):
    """The application controller always listens on 0.0.0.0, so all runs in `loopback_only`."""

    PROGRAMS = (*ControlPlane.PROGRAMS, "argocd", "redis-server", "git")

    def __init__(self, folder, *, plugin=None):
        """`plugin` is the text of a plugin.yaml, for a sidecar of the repo server."""
        super().__init__(folder)
        self._plugin = plugin
        self._surroundings = contextlib.ExitStack()

    def __exit__(self, *_):
        with self._surroundings:
            super().__exit__()

    def new_repo(self, name):
        """The folder of an empty bare repo, and the URL at which Argo CD reads it."""
        git("init", "--bare", "--initial-branch=main", folder := self.folder / "git" / name)
        return folder, f"{self._git_server}/{name}"

    @contextlib.contextmanager
    def other_cluster(self, name):
        """Starts a control plane, and lets Argo CD know it by that name."""
        (folder := self.folder / name).mkdir()
        with ControlPlane(folder, controllers=False) as other:
            authority = b64encode((folder / "tls.crt").read_bytes()).decode()
            login = {"bearerToken": other.token, "tlsClientConfig": {"caData": authority}}
            known = {"name": name, "server": other.address, "config": json.dumps(login)}
            label = {"labels": {"argocd.argoproj.io/secret-type": "cluster"}}
            assert self.create(thing("Secret", name, "argocd", metadata=label, stringData=known))[0]
            yield other
            self.request("DELETE", f"/api/v1/namespaces/argocd/secrets/{name}")

    def apply(self, *paths):
        done = self.kubectl("apply", *(f"--filename={path}" for path in paths))
        assert done.code == 0, done.err

    def items(self, plural):
        return self._list(f"{_API}/{plural}")

    def applications(self):
        return {app.name: app for app in map(Application, self.items("applications"))}

    def kinds(self):
        """For each kind that is served: the path that lists it, and whether it is namespaced."""
        groups = self.request("GET", "/apis")[1]["groups"]
        bases = [f"/apis/{group['preferredVersion']['groupVersion']}" for group in groups]
        return {
            resource["kind"]: (f"{base}/{resource['name']}", resource["namespaced"])
            for base in ("/api/v1", *bases)
            for resource in self.request("GET", base)[1].get("resources", ())
            if "watch" in resource["verbs"]
        }

    def objects(self):
        """All that the cluster holds and is not deleting, by `Kind/namespace/name`."""
        return {key_of(item): item for item in self._everything() if not is_going(item)}

    def manifests(self, application):
        """What Argo CD renders for it: nothing, after an error."""
        if not remotes.is_listening(_SERVER):
            self._start_server()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", _SERVER)) as connection:
            connection.request("GET", f"/api/v1/applications/{application.name}/manifests")
            answer = json.load(connection.getresponse())
        return list(map(json.loads, dig_list(answer, "manifests")))

    def settle(self, names="*", attempts=6):
        """Has Argo CD look at Git until a look changes nothing, and returns the Applications.

        Only those that match `names` are asked to. By default a sync gets all its attempts.
        """
        earlier, deadline = None, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self._refresh(names)
            applications = self._at_rest(attempts)
            progress = {name: app.progress for name, app in applications.items()}
            if progress != earlier:
                earlier = progress
            elif self._is_collecting():
                self.wait_for(lambda: not self._is_collecting(), PATIENCE, pause=1)
                earlier = None
            else:
                return applications
        raise TimeoutError(f"Argo CD keeps syncing; its logs are in {self.folder}")

    def await_synced(self):
        """A new kind or object reaches Argo CD's cache a moment after its sync."""
        with contextlib.suppress(TimeoutError):  # The caller says which one is not.
            self.wait_for(lambda: all(app.is_synced for app in self.applications().values()), 60)
        return self.applications()

    def confirm(self, application):
        """As the button "Confirm Pruning" does."""
        self._annotate(f"applications/{application.name}", APPROVAL, application.waiting_since)

    def sync(self, application):
        """As the button "Sync" does, without "Prune"."""
        operation = {"sync": {"syncOptions": application.sync_options}}
        self._patch(f"applications/{application.name}", {"operation": operation})

    def forget(self):
        """Deletes Argo CD's own objects but the project `default`. What they deployed stays."""

        def is_empty():
            for plural in ("applicationsets", "applications"):
                self.request("DELETE", f"{_API}/{plural}")
            for name in (left := self.applications()):
                self._patch(f"applications/{name}", {"metadata": {"finalizers": None}})
            return not (left or self.items("applicationsets"))

        self.wait_for(is_empty)
        self.request("DELETE", f"{_API}/appprojects?fieldSelector=metadata.name!=default")

    def _refresh(self, names):
        for item in self.items("applicationsets"):
            if fnmatchcase(name := item["metadata"]["name"], names):
                if generator_error(item):  # Otherwise the old error would pass for the answer.
                    self._patch(f"applicationsets/{name}/status", {"status": {"conditions": None}})
                self._annotate(f"applicationsets/{name}", REFRESH_SET, secrets.token_hex(4))
        for name in self.applications():
            if fnmatchcase(name, names):
                self._annotate(f"applications/{name}", REFRESH, "normal")

    def _at_rest(self, attempts):
        applications, working = {}, []

        def is_at_rest():
            nonlocal applications, working
            sets, namespaces = self.items("applicationsets"), self._list("/api/v1/namespaces")
            applications = self.applications()
            working = [key_of(item) for item in (*sets, *namespaces) if is_going(item)]
            working += [
                key_of(item)
                for item in sets
                if REFRESH_SET in annotations(item) and not generator_error(item)
            ]
            owners = set(map(uid, sets))
            for app in applications.values():
                references = dig_list(app.item, "metadata", "ownerReferences")
                is_garbage = any(reference["uid"] not in owners for reference in references)
                if app.is_working(attempts) or (is_garbage and not is_going(app.item)):
                    working.append(key_of(app.item))
            return not working

        try:
            self.wait_for(is_at_rest, PATIENCE, pause=0.2)
        except TimeoutError as error:
            error.add_note(f"still at work: {', '.join(working)}")
            raise
        return applications

    def _is_collecting(self):
        """Argo CD prunes in the foreground, which leaves the rest to the garbage collector."""
        finalizers = (dig_list(item, "metadata", "finalizers") for item in self._everything())
        return any("foregroundDeletion" in listed for listed in finalizers)

    def _everything(self):
        return [item for path, _ in self.kinds().values() for item in self._list(path)]

    def _list(self, path):
        def listed():  # The server answers 429 until its cache of a new kind is ready.
            status, answer = self.request("GET", path)
            assert status in (200, 429), answer
            return status == 200 and answer

        answer = self.wait_for(listed)
        head = {"apiVersion": answer["apiVersion"], "kind": answer["kind"].removesuffix("List")}
        return [head | item for item in answer["items"]]

    def _patch(self, path, patch):
        status, answer = self.request(
            "PATCH", f"{_API}/{path}", patch, "application/merge-patch+json"
        )
        assert status in (200, 404), answer  # It may have been deleted meanwhile.

    def _annotate(self, path, name, value):
        self._patch(path, {"metadata": {"annotations": {name: value}}})

    def _start(self):
        self._surroundings.enter_context(loopback_only())
        for name in ("git", "tmp", "sockets", "trust"):
            (self.folder / name).mkdir()
        self._git_server = self._surroundings.enter_context(remotes.git_daemon(self.folder / "git"))
        super()._start()
        redis = ["redis-server", "--bind", "127.0.0.1", "--save", ""]
        self._processes.append(self._spawn(redis, cwd=self.folder))
        if self._plugin:
            settings = write(self.folder / "plugin" / "plugin.yaml", self._plugin)
            self._run("cmp-server", config_dir_path=settings.parent)
            self.wait_for(lambda: any((self.folder / "sockets").iterdir()))
        cache, repo_server = f"127.0.0.1:{_REDIS}", f"127.0.0.1:{_REPO_SERVER}"
        self._run("repo-server", address="127.0.0.1", metrics_address="127.0.0.1", redis=cache)
        self.wait_for(lambda: all(map(remotes.is_listening, (_REDIS, _REPO_SERVER))))
        self._run("application-controller", redis=cache, repo_server=repo_server)
        self._run(
            "applicationset-controller",
            argocd_repo_server=repo_server,
            metrics_addr=0,
            probe_addr=0,
            webhook_addr="127.0.0.1:7000",
        )

    def _start_controllers(self, *keys):
        self._install()  # The garbage collector would learn of later kinds only after 30 seconds.
        super()._start_controllers(*keys)

    def _start_server(self):
        self._run(
            "server",
            address="127.0.0.1",
            metrics_address="127.0.0.1",
            insecure="true",
            disable_auth="true",
            redis=f"127.0.0.1:{_REDIS}",
            repo_server=f"127.0.0.1:{_REPO_SERVER}",
        )
        self.wait_for(lambda: remotes.is_listening(_SERVER))

    def _install(self):
        """The least of Argo CD's manifests, which do not come with its program."""
        own = {"labels": {"app.kubernetes.io/part-of": "argocd"}}
        signing = {"server.secretkey": secrets.token_hex(16)}
        anything = {
            "sourceRepos": ["*"],
            "destinations": [{"server": "*", "namespace": "*"}],
            "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
        }
        for item in (
            open_definition("argoproj.io", "Application"),
            open_definition("argoproj.io", "ApplicationSet", subresources={"status": {}}),
            open_definition("argoproj.io", "AppProject"),
            thing("Namespace", "argocd"),
            thing("ConfigMap", "argocd-cm", "argocd", metadata=own),
            thing("ConfigMap", "argocd-rbac-cm", "argocd", metadata=own),
            thing("Secret", "argocd-secret", "argocd", metadata=own, stringData=signing),
            thing("AppProject", "default", "argocd", "argoproj.io/v1alpha1", spec=anything),
        ):
            self.wait_for(lambda item=item: self.create(item)[0])
        self.wait_for(lambda: self.kinds().keys() >= set(KINDS))
        self._write_kubeconfig(self.folder / "argocd.kubeconfig", self.token, "argocd")

    def _run(self, part, **flags):
        """The one program is each part of Argo CD, by the name that it is called."""
        environment = os.environ | {
            "KUBECONFIG": self.folder / "argocd.kubeconfig",
            "ARGOCD_FAKE_IN_CLUSTER": "true",  # https://kubernetes.default.svc is then that one.
            "ARGOCD_GPG_ENABLED": "false",
            "ARGOCD_PLUGINSOCKFILEPATH": self.folder / "sockets",
            "ARGOCD_ASK_PASS_SOCK": self.folder / "ask-pass.sock",
            "ARGOCD_SSH_DATA_PATH": self.folder / "trust",
            "ARGOCD_TLS_DATA_PATH": self.folder / "trust",
            "GRPC_ENABLE_TXT_SERVICE_CONFIG": "false",
            "TMPDIR": self.folder / "tmp",
            "KRMFN_CACHE_DIR": self.folder / "krmfn-cache",
        }
        options = {"executable": program("argocd"), "env": environment, "cwd": self.folder}
        self._launch(f"argocd-{part}", options, **flags)
