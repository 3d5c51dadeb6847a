"""The controller and the webhook, with a real control plane on this same machine."""

import http.client
import json
import ssl
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import timing
from support import config, member, operator, workload, write
from support.control_plane import ControlPlane

_RATE = 200
_CONNECTIONS = 8


def run(folder: Path, size: int) -> None:
    rules = {"no-latest-tag": True, "run-as-non-root": True, "allowed-registries": ["example.org"]}
    write(folder / "platform.yaml", config("Platform", rules=rules))
    validators = write(folder / "validate.yaml", config("Validate"))
    timing.head("work", "result")
    with ControlPlane(folder) as cluster:
        operator.install(cluster)
        cluster.create(member("team-0"))
        with operator.controller(cluster, f"--repo={folder}"):
            cluster.wait_for(lambda: operator.count_ready(cluster))
        with operator.webhook(cluster, f"--repo={folder}", f"--config={validators}") as (_, port):
            _admit(port, folder / "tls.crt", 6 * size)
        _converge(cluster, folder, size)


def _converge(cluster: ControlPlane, folder: Path, size: int) -> None:
    for number in range(1, size):
        cluster.create(member(f"team-{number}", quota={"requests.cpu": f"{number}m"}))
    started = time.perf_counter()
    with operator.controller(cluster, f"--repo={folder}"):
        cluster.wait_for(lambda: time.sleep(1) or operator.count_ready(cluster) == size, 1800)
        seconds = time.perf_counter() - started
    quotas = cluster.request("GET", "/api/v1/resourcequotas")[1]["items"]
    timing.require(len(quotas) == size, "the controller")
    timing.row(
        f"the controller, from its start until {size:,} Members are Ready", f"{seconds:.0f} s"
    )


def _admit(port: int, authority: Path, count: int) -> None:
    """Each time runs from when the request was due, so one slow answer counts against the next."""
    context, started = ssl.create_default_context(cafile=authority), time.perf_counter() + 0.5

    def send(first: int) -> list[tuple[float, bool]]:
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        connection.connect()
        results = []
        for number in range(first, count, _CONNECTIONS):
            is_valid = number % 10 > 0
            container = {
                "image": f"example.org/a:{number}",
                "securityContext": {"runAsNonRoot": is_valid},
            }
            body = json.dumps(operator.review(workload(namespace="team-0", container=container)))
            due = started + number / _RATE
            time.sleep(max(due - time.perf_counter(), 0))
            connection.request("POST", "/validate", body.encode())
            answer = connection.getresponse()
            text = answer.read()
            is_correct = (
                answer.status == 200 and json.loads(text)["response"]["allowed"] == is_valid
            )
            results.append((time.perf_counter() - due, is_correct))
        return results

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        results = [result for batch in pool.map(send, range(_CONNECTIONS)) for result in batch]
    cuts = statistics.quantiles((seconds * 1000 for seconds, _ in results), n=100)
    wrong = sum(not is_correct for _, is_correct in results)
    timing.row(
        f"the webhook at {_RATE} requests a second, with Validate and three optional rules",
        f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, {wrong} errors in {len(results):,}",
    )
