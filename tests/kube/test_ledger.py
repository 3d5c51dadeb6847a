"""A quota's usage is that of a sum stored as text, and its upkeep grows with the objects."""

from random import Random

import pytest

from krmfn.kube import pods
from krmfn.kube.admission import headroom, policy, usage
from krmfn.kube.admission.charges import Charge, finished
from krmfn.kube.admission.ledger import Ledger
from krmfn.kube.admission.simulation import Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.quantity import ONE, ZERO, Quantity
from krmfn.kube.resource import Resource
from support import admission_policy, binding, damage, thing, workload

SIZES = ["64Mi", "1Gi", "128M", "1G", "0.5Ki", "1536", "1e3", "12e6", "-64Mi", "7Ei", "100m", "0"]
KEYS = ("count/pods", "memory", "pods")


def quota(name="all", **hard):
    return thing("ResourceQuota", name, "shop", spec={"hard": hard or dict.fromkeys(KEYS, "900")})


def summed_as_text(entries):
    used = dict.fromkeys(KEYS, ZERO)
    for _, charge, count in entries:
        for key, amount in charge.amounts.items():
            for _ in range(count if amount.nanos else 0):
                used[key] = Quantity.parse(str(used[key] + amount))
    return pods.as_strings(used)


def test_the_usage_is_that_of_the_remaining_charges_in_their_order():
    random = Random(damage.SEED)
    for _ in range(300):
        ledger, entries, sizes = Ledger(KubeAPI()), [], random.sample(SIZES, random.randint(1, 3))
        ledger.open(Resource(quota()))
        for _ in range(12):
            owner, action = (random.choice("abcd"),), random.random()
            others = [entry for entry in entries if entry[0] != owner]
            rest = ledger.without(owner).accounts["all"].used
            assert pods.as_strings(rest) == summed_as_text(others)
            if action < 0.65:
                size = Quantity.parse(random.choice(sizes))
                charge = Charge({"count/pods": ONE, "pods": ONE, "memory": size})
                entries.append((owner, charge, random.randint(0, 3)))
                ledger.add(*entries[-1])
            elif action < 0.8:
                ledger.remove([owner])
                entries = others
            elif action < 0.9:
                ledger.finish_pods_of([owner])
                entries = [(o, finished(c) if o == owner else c, n) for o, c, n in entries]
            else:
                ledger = ledger.fork()
                ledger.open(Resource(quota()))
            assert pods.as_strings(ledger.accounts["all"].used) == summed_as_text(entries)


def deployments(count, image="a:1"):
    container = {"image": image, "resources": {"limits": {"memory": "1Mi"}}}
    return [workload("Deployment", f"a{n}", "shop", container) for n in range(count)]


def hooks(count):
    jobs = [workload("Job", f"a{n}", "shop") for n in range(count)]
    for wave, job in enumerate(jobs):
        job["metadata"]["annotations"] = {
            "argocd.argoproj.io/hook": "PreSync",
            "argocd.argoproj.io/sync-wave": str(wave),
        }
    return jobs


def policies(count):
    pairs = ((admission_policy("true", name=f"p{n}"), binding(f"p{n}")) for n in range(count))
    return [*(item for pair in pairs for item in pair), *deployments(1)]


ROOMY = quota(memory="100Gi")
# For a count, the objects and those that were there before.
GROWING = {
    "Deployments": lambda n: ([ROOMY, *deployments(n)], None),
    "updates": lambda n: ([ROOMY, *deployments(n, "a:2")], [ROOMY, *deployments(n)]),
    "hooks": lambda n: ([quota(pods="9"), *hooks(n)], None),
    "quotas": lambda n: ([*(quota(f"q{i}", pods="9") for i in range(n)), *deployments(1)], None),
    "policies": lambda n: (policies(n), None),
}


@pytest.mark.parametrize("make", GROWING.values(), ids=GROWING)
def test_ten_times_the_objects_take_ten_times_the_steps(make, monkeypatch):
    steps = []
    for owner, name in ((usage.QuotaUsage, "share"), (policy.CompiledPolicy, "__init__")):
        plain = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, plain=plain: steps.append(1) or plain(*a))

    def steps_for(count):
        steps.clear()
        new, old = make(count)
        before = old and Before(map(Resource, old))
        simulation = Simulation(list(map(Resource, new)), KubeAPI(), before=before)
        assert not list(headroom.findings(simulation))
        return len(steps)

    assert 0 < steps_for(50) <= 11 * steps_for(5)


def test_a_rollout_is_judged_by_a_limit_range_that_came_after_the_deployment():
    limits = [{"type": "Container", "max": {"memory": "1Ki"}}]
    strategy = {"rollingUpdate": {"maxUnavailable": 0}}
    (deployment,) = deployments(1)
    deployment["spec"]["strategy"] = strategy
    items = [deployment, thing("LimitRange", "late", "shop", spec={"limits": limits})]
    (finding,) = headroom.findings(Simulation(list(map(Resource, items)), KubeAPI()))
    assert "maximum memory usage per Container is 1Ki, but limit is 1Mi" in finding.message
