"""A real API server with its controllers and no nodes, on 127.0.0.1."""

import contextlib
import functools
import http.client
import json
import secrets
import socket
import ssl
import subprocess
import threading
import time
from base64 import b64encode
from urllib.parse import quote

from krmfn.kube.resource import Resource
from support import program, remotes, run, thing, write


class ControlPlane:
    PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl")

    def __init__(self, folder, *, version=None, controllers=True, own_accounts=False, gates=()):
        """`version` runs `kube-apiserver-VERSION`, with the feature gates in `gates` turned on.

        With `own_accounts` each controller has its service account, as under kubeadm.
        """
        self.folder = folder
        self._api_server = f"kube-apiserver-{version}" if version else "kube-apiserver"
        self._controllers = controllers
        self._gates = ",".join(f"{gate}=true" for gate in gates)
        self._own_accounts = own_accounts
        self.kubeconfig = folder / "kubeconfig"
        self.token = secrets.token_hex(16)
        self._processes = []
        self._own = threading.local()
        self._plurals = {}
        with contextlib.ExitStack() as held:
            sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            self._port, *self._etcd_ports = (one.getsockname()[1] for one in sockets)
        self.address = f"https://127.0.0.1:{self._port}"

    def __enter__(self):
        for name in (*self.PROGRAMS, self._api_server):
            program(name)
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            process.kill()
            process.wait()

    def kubectl(self, *arguments, **options):
        flags = ("--kubeconfig", self.kubeconfig, "--cache-dir", self.folder / "cache")
        return run("kubectl", *flags, *arguments, **options)

    def request(self, method, path, body=None, content_type="application/json"):
        """The status code and the decoded answer."""
        # The server closes a connection that has been idle for long.
        is_stale = time.monotonic() - getattr(self._own, "used_at", 0) > 30
        self._own.used_at = time.monotonic()
        if is_stale or getattr(self._own, "connection", None) is None:
            context = ssl.create_default_context(cafile=self.folder / "tls.crt")
            self._own.connection = http.client.HTTPSConnection(
                "127.0.0.1", self._port, context=context
            )
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type}
        try:
            self._own.connection.request(
                method, path, None if body is None else json.dumps(body), headers
            )
            response = self._own.connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            self._own.connection = None
            raise OSError(error) from None
        return response.status, json.loads(text) if text[:1] == b"{" else {"message": text.decode()}

    def collection(self, item):
        """The path under which objects like this one are created; None if it is not served."""
        version = item["apiVersion"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        if (version, item["kind"]) not in self._plurals:
            for resource in self.request("GET", base)[1].get("resources", ()):
                if "/" not in resource["name"]:
                    self._plurals[version, resource["kind"]] = (
                        resource["name"],
                        resource["namespaced"],
                    )
        plural, namespaced = self._plurals.get((version, item["kind"]), (None, False))
        namespace = Resource(item).namespace or "default"
        return plural and (
            f"{base}/namespaces/{quote(namespace, safe='')}/{plural}"
            if namespaced
            else f"{base}/{plural}"
        )

    def create(self, item, dry_run=False):
        """Whether the server takes the object, and what it answers."""
        if (path := self.collection(item)) is None:
            return False, {"message": "the kind is not served"}
        query = "?fieldValidation=Strict" + "&dryRun=All" * dry_run
        status, answer = self.request("POST", path + query, item)
        return status < 300, answer

    def get(self, kind, name, namespace=None):
        """None if it is not there."""
        versions = {"Member": "krmfn.dev/v1alpha1", "Lease": "coordination.k8s.io/v1"}
        path = self.collection(thing(kind, name, namespace, versions.get(kind)))
        status, answer = self.request("GET", f"{path}/{name}")
        return answer if status == 200 else None

    def etcd_key(self, stored):
        """Where the object is kept that the server has just created."""
        revision = stored["metadata"]["resourceVersion"]
        limits = {"min_create_revision": revision, "max_create_revision": revision}
        found = self._etcd("range", key="AA==", range_end="AA==", keys_only=True, **limits)
        return found["kvs"][0]["key"]

    def plant(self, key, item):
        """Stores an object unchecked, as a more lenient server would have."""
        self._etcd("put", key=key, value=b64encode(json.dumps(item).encode()).decode())

    def _etcd(self, verb, **body):
        connection = http.client.HTTPConnection("127.0.0.1", self._etcd_ports[0])
        with contextlib.closing(connection):
            connection.request("POST", f"/v3/kv/{verb}", json.dumps(body))
            return json.load(connection.getresponse())

    def kubeconfig_of(self, namespace, account):
        """A service account's own, with its namespace as the context's."""
        token = self.kubectl("create", "token", account, "--namespace", namespace)
        assert token.code == 0, token.err
        return self._write_kubeconfig(self.folder / f"{namespace}.{account}", token.out, namespace)

    def restart_api_server(self):
        (index,) = (i for i, one in enumerate(self._processes) if one.args[0] == self._api_server)
        old = self._processes[index]
        old.kill()
        old.wait()
        self._processes[index] = self._spawn(old.args)
        self.wait_for(lambda: self.request("GET", "/readyz")[0] == 200)

    def wait_for(self, condition, seconds=120, pause=0.05):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            assert all(process.poll() is None for process in self._processes), f"see {self.folder}"
            with contextlib.suppress(OSError):
                if result := condition():
                    return result
            time.sleep(pause)
        raise TimeoutError(f"the cluster did not get there; its logs are in {self.folder}")

    def _start(self):
        certificate, key = remotes.certificate(self.folder)
        tokens = write(self.folder / "tokens.csv", f"{self.token},admin,admin,system:masters\n")
        self._write_kubeconfig(self.kubeconfig, self.token)
        clients, peers = (f"http://127.0.0.1:{port}" for port in self._etcd_ports)
        self._launch(
            "etcd",
            data_dir=self.folder / "etcd",
            unsafe_no_fsync="true",
            listen_client_urls=clients,
            advertise_client_urls=clients,
            listen_peer_urls=peers,
            initial_advertise_peer_urls=peers,
            initial_cluster=f"default={peers}",
        )
        self._launch(
            self._api_server,
            etcd_servers=clients,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            endpoint_reconciler_type="none",  # The default refuses a loopback address.
            secure_port=self._port,
            tls_cert_file=certificate,
            tls_private_key_file=key,
            token_auth_file=tokens,
            authorization_mode="RBAC",
            service_account_issuer="https://127.0.0.1",
            service_account_key_file=key,
            service_account_signing_key_file=key,
            service_cluster_ip_range="10.96.0.0/16",
            allow_privileged="true",
            feature_gates=self._gates,
        )
        self.wait_for(lambda: self.request("GET", "/readyz")[0] == 200)
        if self._controllers:
            self._start_controllers(certificate, key)
        else:
            self.wait_for(lambda: self.create(thing("ServiceAccount", "default", "default"))[0])

    def _start_controllers(self, certificate, key):
        self._launch(
            "kube-controller-manager",
            kubeconfig=self.kubeconfig,
            secure_port=0,
            leader_elect="false",
            use_service_account_credentials=str(self._own_accounts).lower(),
            root_ca_file=certificate,
            service_account_private_key_file=key,
            flex_volume_plugin_dir=self.folder / "flex",
            kube_api_qps=500,
            kube_api_burst=1000,
            resource_quota_sync_period="24h",  # A periodic recount would race with admission.
        )
        account = "/api/v1/namespaces/default/serviceaccounts/default"
        self.wait_for(lambda: self.request("GET", account)[0] == 200)

    def _write_kubeconfig(self, path, token, namespace="default"):
        server = {"server": self.address, "certificate-authority": str(self.folder / "tls.crt")}
        context = {"cluster": "test", "user": "test", "namespace": namespace}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": context}],
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
        }
        return write(path, config)

    def _launch(self, name, options=None, /, **flags):
        command = [name, *(f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items())]
        self._processes.append(self._spawn(command, **(options or {})))

    def _spawn(self, command, **options):
        with open(self.folder / f"{command[0]}.log", "ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(command, **streams, **options)


@contextlib.contextmanager
def api_servers_on_demand(tmp_path_factory):
    """Gives the API server of a version, such as "1.31", with no controllers."""
    with contextlib.ExitStack() as running:

        @functools.cache
        def start(version):
            folder = tmp_path_factory.mktemp("api-server")
            return running.enter_context(ControlPlane(folder, version=version, controllers=False))

        yield start
