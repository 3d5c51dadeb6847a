"""What a namespace's manifests ask for. It stands in where no quota sets a limit."""

from collections.abc import Iterator, Sequence

from krmfn.kube import pods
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
    terms = []
    for item in objects:
        if not item.is_a("Pod"):
            terms.append(charges.of(item, BUNDLED_API.plural(item) or "").amounts)
        if template := pods.any_template(item):
            count = max(controllers.wanted_pods(item), maximums.get((item.kind, item.name), 0))
            each = added(*_of_one_pod(template, ranges))
            terms.append({key: amount.times(count) for key, amount in each.items()})
    return {key: amount for key, amount in added(*terms).items() if amount.nanos > 0}


def _target(reference: Field) -> tuple[str, str]:
    return reference["kind"].text, reference["name"].text


def _of_one_pod(template: Field, ranges: Sequence[Resource]) -> Iterator[Amounts]:
    pod = Resource({"apiVersion": "v1", "kind": "Pod", "spec": template["spec"].mapping})
    yield charges.of(with_defaults(pod, ranges), "pods").amounts
    inline = (volume["ephemeral"]["volumeClaimTemplate"] for volume in template["spec"]["volumes"])
    claims = (*template.resource.at("spec", "volumeClaimTemplates"), *filter(None, inline))
    yield from map(_of_claim, claims)


def _of_claim(template: Field) -> Amounts:
    claim = Resource(template.mapping | {"apiVersion": "v1", "kind": "PersistentVolumeClaim"})
    return charges.of(claim, "persistentvolumeclaims").amounts
