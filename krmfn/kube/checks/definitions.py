"""Checks a CustomResourceDefinition."""

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks

CHECKS = Checks(
    constraints=[
        ("CustomResourceDefinitionVersion", "name", names.dns_1035_label),
        ("CustomResourceDefinitionSpec", "scope", must.among("Namespaced", "Cluster")),
        ("CustomResourceDefinitionSpec", "group", names.dns_subdomain),
    ],
    not_required={
        "CustomResourceConversion": "strategy",
    },
)
