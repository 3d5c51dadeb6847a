"""The objects that a controller makes from a workload, with the names that it derives for them."""

import json
import re

from krmfn.core.data import Data, dig_map
from krmfn.kube import pods
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.resource import Resource

# A StatefulSet's pods get the label NAME-HASH. A label has 63 characters, and a hash up to 10.
LONGEST_STATEFUL_SET_NAME = 52

_ANY_HASH = "0123456789"
_HASH_DIGITS = str.maketrans("0123456789", "456789bcdf")
_ANY_START = "30000000"  # The minutes since 1970.


def pod_of(workload: Resource, api: KubeAPI = BUNDLED_API) -> Resource:
    """Returns a pod as the workload's controller would create it."""
    if (template := pods.template(workload)) is None:
        template = workload.at()
    given = dig_map(template.value, "metadata")
    metadata = {
        "name": "pod",
        "namespace": workload.namespace,
        "labels": given.get("labels"),
        "annotations": given.get("annotations"),
    }
    spec = dig_map(template.value, "spec")
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    return Resource(_as_member(pod, workload, api) if is_stateful_set(workload) else pod)


def job_of(cron_job: Resource) -> Resource:
    """Returns the Job of one run."""
    template = cron_job.at("spec", "jobTemplate")
    metadata = {"name": f"{cron_job.name or 'job'}-{_ANY_START}", "namespace": cron_job.namespace}
    metadata |= {key: template["metadata"][key].value for key in ("labels", "annotations")}
    head = {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata}
    return Resource({**head, "spec": template["spec"].value})


def revision_name(daemon_set: Resource) -> str:
    """Returns a name as long as that of its ControllerRevision, with an unusually short hash."""
    return f"{daemon_set.name}-{_ANY_HASH[:8]}"


def is_stateful_set(item: Resource) -> bool:
    return item.is_a("StatefulSet", "apps")


def _as_member(pod: Data, stateful_set: Resource, api: KubeAPI) -> Data:
    """A StatefulSet's pod has a name, a host name and claims of its own."""
    spec, owner = stateful_set.at("spec"), stateful_set.name or "pod"
    index = str(spec["ordinals"]["start"].number)
    name, is_long = f"{owner}-{index}", len(owner) > LONGEST_STATEFUL_SET_NAME
    labels = dig_map(pod, "metadata", "labels") | {
        "apps.kubernetes.io/pod-index": index,
        "controller-revision-hash": f"{owner}-{_hash(stateful_set, api) if is_long else _ANY_HASH}",
        "statefulset.kubernetes.io/pod-name": name,
    }
    own: Data = {"hostname": name, "subdomain": spec["serviceName"].text}
    if claims := [claim["metadata"]["name"].text for claim in spec["volumeClaimTemplates"]]:
        volumes = spec["template"]["spec"]["volumes"]
        own["volumes"] = [
            {"name": claim, "persistentVolumeClaim": {"claimName": f"{claim}-{name}"}}
            for claim in claims
        ] + [volume.value for volume in volumes if volume["name"].text not in claims]
    metadata = pod["metadata"] | {"name": name, "labels": labels}
    return pod | {"metadata": metadata, "spec": pod["spec"] | own}


def _hash(stateful_set: Resource, api: KubeAPI) -> str:
    """The hash of the first revision: FNV-1 of the stored template, and of 0 collisions."""
    from krmfn.kube import defaults

    template = dig_map(defaults.stored(stateful_set, api), "spec", "template")
    revision = {"spec": {"template": {**template, "$patch": "replace"}}}
    text = json.dumps(revision, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    text = re.sub("[<>&\u2028\u2029]", lambda special: f"\\u{ord(special[0]):04x}", text)
    number = 2166136261
    for byte in f"{text}0".encode(errors="replace"):
        number = (number * 16777619 & 0xFFFFFFFF) ^ byte
    return str(number).translate(_HASH_DIGITS)
