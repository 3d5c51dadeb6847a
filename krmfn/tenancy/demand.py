"""What a namespace's manifests ask for. It stands in where no quota sets a limit."""

from collections.abc import Iterable, Iterator, Sequence

from krmfn.kube import pod_specs, pods, volumes
from krmfn.kube.admission import charges, controllers
from krmfn.kube.admission.forecast import is_autoscaler
from krmfn.kube.admission.pod import with_defaults
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.pods import Amounts, added
from krmfn.kube.resource import Field, Resource


def of(objects: Sequence[Resource]) -> Amounts:
    """Returns it by quota key, with every Job running and every autoscaler at its maximum.

    A DaemonSet counts as one pod. The objects need not be valid.
    """
    ranges = [item for item in objects if item.is_a("LimitRange")]
    specs = (item.at("spec") for item in objects if is_autoscaler(item))
    maximums = {_target(spec["scaleTargetRef"]): spec["maxReplicas"].number for spec in specs}
    terms = [_of_itself(item) for item in objects if not item.is_a("Pod")]
    for spec in (spec for item in objects for spec in _pod_specs(item)):
        item = spec.resource
        count = max(_replicas(spec), maximums.get((item.kind, item.name), 0))
        each = added(*_of_one_pod(spec, ranges))
        terms.append({key: amount.times(count) for key, amount in each.items()})
    return {key: amount for key, amount in added(*terms).items() if amount.nanos > 0}


def _target(reference: Field) -> tuple[str, str]:
    return reference["kind"].text, reference["name"].text


def _pod_specs(item: Resource) -> Iterable[Field]:
    return () if item.is_a("PodTemplate") else filter(pod_specs.is_whole, pod_specs.of(item))


def _replicas(spec: Field) -> int:
    """A custom kind, such as a Rollout or a RayCluster, has the number beside the template."""
    if pods.template(item := spec.resource) is not None:
        return controllers.wanted_pods(item)
    return item.at(*spec.path[:-2], "replicas").number_or(1)


def _of_one_pod(spec: Field, ranges: Sequence[Resource]) -> Iterator[Amounts]:
    pod = Resource({"apiVersion": "v1", "kind": "Pod", "spec": spec.mapping})
    yield _of_itself(with_defaults(pod, ranges))
    for template in (*spec.resource.at("spec", "volumeClaimTemplates"), *pod_specs.claims(pod)):
        yield _of_itself(Resource(template.mapping | {"apiVersion": "v1", "kind": volumes.CLAIM}))


def _of_itself(item: Resource) -> Amounts:
    return charges.of(item, BUNDLED_API.plural(item) or "").amounts
