"""Shows the objects that a real API server hands to validating admission."""

import base64
import contextlib
import http.server
import json
import ssl
import threading

from support import thing

_HOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"


class _Recorder(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        if request["dryRun"]:
            self.server.seen.append(request["object"])
        body = json.dumps(review | {"response": {"uid": request["uid"], "allowed": True}}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def recording(cluster):
    """Gives a list, to which a webhook on 127.0.0.1 adds each object that a dry run creates."""
    certificate = cluster.folder / "tls.crt"
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, cluster.folder / "tls.key")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Recorder) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.seen = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        everything = {key: ["*"] for key in ("apiGroups", "apiVersions", "resources")}
        hook = {
            "name": "recorder.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": "Ignore",  # The server may call it for a moment after its end.
            "rules": [everything | {"operations": ["CREATE"]}],
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}",
                "caBundle": base64.b64encode(certificate.read_bytes()).decode(),
            },
        }
        version, kind = "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"
        try:
            is_created, answer = cluster.create(
                thing(kind, "recorder", None, version, webhooks=[hook])
            )
            assert is_created, answer
            probe = thing("ConfigMap", "probe", "default")
            cluster.wait_for(lambda: cluster.create(probe, dry_run=True) and server.seen)
            yield server.seen
        finally:
            cluster.request("DELETE", f"{_HOOKS}/recorder")
            server.shutdown()
