"""Checks a Service's cluster IPs and IP families."""

from krmfn.core import rules
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks import wording
from krmfn.kube.checks.addresses import ONE_FOR_EACH_FAMILY, family
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.wording import Findings, invalid, unsupported
from krmfn.kube.resource import Field

_FAMILIES = ("IPv4", "IPv6")
_POLICIES = ("PreferDualStack", "RequireDualStack", "SingleStack")


def listed(spec: Field) -> list[Field]:
    """Returns the entries of `clusterIPs`, which the server fills in from `clusterIP`."""
    return list(spec["clusterIPs"]) or ([spec["clusterIP"]] if spec["clusterIP"] else [])


def is_headless(spec: Field) -> bool:
    return [address.text for address in listed(spec)] == ["None"]


def check(spec: Field, context: Context) -> Findings:
    """Checks a Service of any type but ExternalName."""
    errors = [*_addresses(spec), *_families(spec)]
    yield from errors
    if not errors:
        yield from _single_stack(spec) if _policy(spec) == "SingleStack" else ()
        yield from _needs_ipv6(spec, context)
    if is_headless(spec) and spec["type"].text in ("NodePort", "LoadBalancer"):
        detail = f"may not be set to 'None' for {spec['type'].text} services"
        yield invalid(listed(spec)[0], detail, path="spec.clusterIPs[0]")


def _addresses(spec: Field) -> Findings:
    first, both, addresses = spec["clusterIP"], spec["clusterIPs"], listed(spec)
    if both and not first:
        yield invalid(both, "must be empty when `clusterIP` is not specified")
    elif both and both.texts[0] != first.text:
        yield invalid(both, "first value must match `clusterIP`")
    if len(addresses) > 2:
        yield invalid(both, "may only hold up to 2 values")
    wanted, found = spec["ipFamilies"].texts, []
    for index, address in enumerate(addresses):
        path = f"spec.clusterIPs[{index}]"
        if index == 0 and address.text == "None":
            if len(addresses) > 1:
                yield invalid(both, "'None' must be the first and only value")
        elif error := must.ip_address(address.text):
            yield invalid(address, error, address.text, path)
        else:
            found.append(family(address.text))
            if index < len(wanted) and wanted[index] in _FAMILIES and wanted[index] != found[-1]:
                detail = f"expected an {wanted[index]} value as indicated by `ipFamilies[{index}]`"
                yield invalid(address, detail, path=path)
    if len(found) == len(addresses) > 1 and len(set(found)) == 1:
        yield invalid(both, ONE_FOR_EACH_FAMILY)


def _families(spec: Field) -> Findings:
    families, policy = spec["ipFamilies"], spec["ipFamilyPolicy"]
    yield from (unsupported(entry, _FAMILIES) for entry in families if entry.text not in _FAMILIES)
    yield from wording.duplicates(families)
    if policy.is_set and policy.text not in _POLICIES:
        yield unsupported(policy, _POLICIES)


def _needs_no_address(spec: Field) -> bool:
    return is_headless(spec) and not spec["selector"]


def _policy(spec: Field) -> str:
    default = "RequireDualStack" if _needs_no_address(spec) else "SingleStack"
    return spec["ipFamilyPolicy"].text or default


def _single_stack(spec: Field) -> Findings:
    for key, what in (("clusterIPs", "cluster IPs"), ("ipFamilies", "IP families")):
        if len(spec[key].texts) == 2:
            detail = f"must be 'RequireDualStack' or 'PreferDualStack' when multiple {what} are "
            yield invalid(spec["ipFamilyPolicy"], f"{detail}specified", "SingleStack")


def _needs_ipv6(spec: Field, context: Context) -> Findings:
    """The cluster's families are a flag of its server."""
    asked = _asks_for_ipv6(spec)
    if asked and not (context.old and _asks_for_ipv6(context.old.at("spec"))):
        message = f"{asked.text} is refused unless IPv6 is configured on the cluster"
        yield asked.breaks(rules.NEEDS_LIVE_STATE, message)


def _asks_for_ipv6(spec: Field) -> Field | None:
    fields = () if _needs_no_address(spec) else (*listed(spec), *spec["ipFamilies"])
    if not _needs_no_address(spec) and _policy(spec) == "RequireDualStack":
        return spec["ipFamilyPolicy"]
    return next((field for field in fields if "IPv6" in (field.text, family(field.text))), None)
