"""What fits when it is applied, and stops working later."""

import pytest

from krmfn.kube.admission import derived, headroom, schedule
from krmfn.kube.admission.simulation import Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.render.deployed import tenant_of
from krmfn.tenancy import fit
from support import claim, thing, workload

SCRATCH = {
    "volumes": [{"name": "a", "ephemeral": {"volumeClaimTemplate": {"spec": claim()["spec"]}}}]
}
JOBS, PODS = "count/jobs.batch", "count/pods"
STOPS = ["error no-headroom successfulJobsHistoryLimit"]
MISSES = ["warning no-headroom successfulJobsHistoryLimit"]
AFTER_FAILURE = ["warning no-headroom failedJobsHistoryLimit"]


def resources(items):
    return [Resource(item).put(("metadata", "namespace"), "velo") for item in items]


def quota(hard):
    return thing("ResourceQuota", spec={"hard": hard})


def findings(*items):
    return list(fit.admission(tenant_of("velo", resources(items)), KubeAPI()))


def found(*items):
    serious = (finding for finding in findings(*items) if finding.severity != "info")
    return [f"{finding.severity} {finding.rule.id} {finding.field[-1]}" for finding in serious]


def autoscaled(name, least, most, **spec):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    scaling = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}
    scaler = thing("HorizontalPodAutoscaler", name, api_version="autoscaling/v2", spec=scaling)
    return [scaler, workload(name=name, **spec)]


def cron_job(name="a", succeeded=None, failed=None, **job):
    item = workload("CronJob", name, **job)
    item["spec"] |= {"successfulJobsHistoryLimit": succeeded, "failedJobsHistoryLimit": failed}
    return item


def stateful_set(length, **spec):
    item = workload("StatefulSet", serviceName="a", **spec)
    return item | {"metadata": {"name": "d" * length}}


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (autoscaled("a", 2, 6) + autoscaled("b", 2, 6), []),
        (autoscaled("a", 4, 4) + autoscaled("b", 5, 5), ["error not-admitted minReplicas"]),
        (autoscaled("a", 9, 9), ["error not-admitted minReplicas"]),
        (autoscaled("a", 2, 5) + autoscaled("b", 4, 4), ["warning no-headroom maxReplicas"]),
        (
            autoscaled("a", 5, 5, replicas=5) + autoscaled("b", 3, 3, replicas=2),
            ["warning cannot-roll strategy"],
        ),
        ([*autoscaled("a", 7, 7), cron_job(parallelism=2)], ["error no-headroom jobTemplate"]),
    ],
)
def test_the_minimums_of_autoscalers_must_fit_together(items, expected):
    assert found(quota({"pods": 8}), *items) == expected


def test_the_suggested_quota_holds_the_minimums():
    items = resources([quota({"pods": 8}), *autoscaled("a", 5, 6), *autoscaled("b", 5, 6)])
    assert str(headroom.smallest_quotas(Simulation(items, KubeAPI()))["velo", "a"]["pods"]) == "10"


@pytest.mark.parametrize(
    ("hard", "items", "expected"),
    [
        ({JOBS: 3}, [cron_job()], STOPS),
        ({JOBS: 4}, [cron_job()], AFTER_FAILURE),
        ({JOBS: 5}, [cron_job()], []),
        ({JOBS: 3}, [cron_job(succeeded=1, failed=1)], []),
        ({JOBS: 1}, [cron_job(succeeded=0, failed=0)], []),
        ({JOBS: 3}, [cron_job(suspend=True)], []),
        ({JOBS: 6}, [cron_job("a"), cron_job("b")], STOPS * 2),
        ({JOBS: 9}, [cron_job("a"), cron_job("b")], []),
        ({JOBS: 4}, [cron_job(), workload("Job")], STOPS),
        ({JOBS: 1}, [cron_job(ttlSecondsAfterFinished=3600)], []),
        ({JOBS: 2}, [cron_job(ttlSecondsAfterFinished=2 * 86400)], MISSES),
        ({JOBS: 3}, [cron_job(ttlSecondsAfterFinished=2 * 86400)], []),
        ({"pods": 1}, [cron_job(completions=9)], []),
        ({PODS: 3}, [cron_job()], STOPS),
        ({PODS: 7}, [cron_job(completions=2, failed=0)], STOPS),
        ({PODS: 8}, [cron_job(completions=2, failed=0)], []),
        ({PODS: 10}, [cron_job()], AFTER_FAILURE),
        ({PODS: 5}, [cron_job(backoffLimit=0)], []),
        ({PODS: 3}, [cron_job(completions=4)], ["error no-headroom jobTemplate"]),
        ({PODS: 3}, [workload("Job", completions=4)], ["error no-headroom completions"]),
        ({PODS: 4}, [workload("Job", completions=4)], []),
        ({"requests.storage": "15Gi"}, [cron_job(pod=SCRATCH)], STOPS),
        ({"requests.storage": "20Gi"}, [cron_job(pod=SCRATCH, failed=0)], []),
    ],
)
def test_finished_jobs_and_pods_stay_in_the_quota(hard, items, expected):
    assert found(quota(hard), *items) == expected


def test_a_longer_history_is_worse_and_the_message_is_the_servers():
    (short,), (long,) = (findings(quota({JOBS: 3}), cron_job(succeeded=n)) for n in (3, 2**31 - 1))
    assert short.excess < long.excess
    assert long.message.endswith(f"requested: {JOBS}=1, used: {JOBS}=3, limited: {JOBS}=3")


@pytest.mark.parametrize(
    ("text", "seconds", "runs"),
    [
        ("* * * * *", 600, 10),
        ("*/15 * * * *", 3600, 4),
        ("5/20,0 0-23/+01 ? * *", 3600, 4),
        ("0 3 * * *", 86399, 0),
        ("0 3 * * mon", 5 * 86400, 0),
        ("@weekly", 15 * 86400, 2),
        ("@every 1h30m5ms", 3 * 3600, 2),
    ],
)
def test_runs_are_counted_from_the_schedule(text, seconds, runs):
    assert schedule.runs_within(text, seconds) == runs


def with_job_labels(labels):
    item = cron_job()
    item["spec"]["jobTemplate"]["metadata"] = {"labels": labels}
    return item


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (stateful_set(52), []),
        (stateful_set(58), ["error not-admitted name"]),
        (stateful_set(58, replicas=0), ["warning likely-mistake name"]),
        (cron_job("a" * 52, completionMode="Indexed", completions=10), []),
        (cron_job("a" * 52, completionMode="Indexed", completions=11), ["error not-admitted name"]),
        (cron_job("a.b", completionMode="Indexed", completions=1), ["error not-admitted name"]),
        (with_job_labels({"team": "two words"}), ["error not-admitted team"]),
        (workload("DaemonSet") | {"metadata": {"name": "a" * 242}}, []),
        (workload("DaemonSet") | {"metadata": {"name": "a" * 250}}, ["error no-headroom template"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_a_controller_derives_must_be_valid(item, expected):
    assert found(item) == expected


@pytest.mark.programs
def test_a_stateful_set_gets_its_pod_exactly_if_its_hash_is_short_enough(cluster):
    assert cluster.create(thing("Namespace", "long-names"))[0]
    cluster.wait_for(lambda: cluster.get("ServiceAccount", "default", "long-names"))
    verdicts = set()
    for number in range(12):
        container = {"args": [f"<é&{number}>"], "resources": {"limits": {"cpu": 0.5}}}
        item = stateful_set(53, container=container)
        item["metadata"] = {"name": f"{number}".rjust(53, "d"), "namespace": "long-names"}
        assert cluster.create(item)[0]
        revision = derived.pod_of(Resource(item)).labels["controller-revision-hash"]
        path = f"/apis/apps/v1/namespaces/long-names/controllerrevisions/{revision}"
        cluster.wait_for(lambda path=path: cluster.request("GET", path)[0] == 200, seconds=30)
        if fits := len(revision) <= 63:
            pod = f"{item['metadata']['name']}-0"
            cluster.wait_for(lambda pod=pod: cluster.get("Pod", pod, "long-names"), seconds=30)
        verdicts.add((fits, *found(item)))
    cluster.request("DELETE", "/api/v1/namespaces/long-names")
    assert verdicts == {(True, "warning likely-mistake name"), (False, "error not-admitted name")}
