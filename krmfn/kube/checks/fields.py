"""Checks of single fields: the schema's choices and required fields, and a table of constraints."""

from krmfn.core.data import Data
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.wording import Findings, invalid, required, unsupported
from krmfn.kube.resource import Field
from krmfn.kube.schema import Schema

_LABEL, _SUBDOMAIN, _QUALIFIED = names.dns_label, names.dns_subdomain, names.qualified_name
_RETENTION = must.among("Retain", "Delete")

# Structs (without group and version), their fields, and the constraint on each of those fields.
# For a list, the constraint is on each entry.
_CONSTRAINTS: list[tuple[str, str, Constraint]] = [
    ("ObjectMeta", "finalizers", _QUALIFIED),
    ("PodSpec", "activeDeadlineSeconds", must.positive),
    ("PodSpec", "hostname subdomain", _LABEL),
    ("PodSpec", "nodeName priorityClassName runtimeClassName", _SUBDOMAIN),
    ("PodSpec", "serviceAccount serviceAccountName", _SUBDOMAIN),
    ("PodOS", "name", must.among("linux", "windows")),
    ("PodDNSConfig", "nameservers", must.ip_address),
    ("PodReadinessGate", "conditionType", _QUALIFIED),
    ("PodSchedulingGate", "name", _QUALIFIED),
    ("Container Volume PodResourceClaim", "name", _LABEL),
    ("PodResourceClaim", "resourceClaimName", _SUBDOMAIN),
    ("PodSecurityContext SecurityContext", "runAsGroup runAsUser", must.user_id),
    ("PodSecurityContext", "fsGroup supplementalGroups", must.user_id),
    ("PodSecurityContext", "seLinuxChangePolicy", must.among("Recursive")),
    ("Sysctl", "name", must.sysctl_name),
    ("HostAlias", "ip", must.ip_address),
    ("HostAlias", "hostnames", _SUBDOMAIN),
    ("Toleration NodeSelectorRequirement", "key", _QUALIFIED),
    ("TopologySpreadConstraint", "maxSkew minDomains", must.positive),
    ("PreferredSchedulingTerm WeightedPodAffinityTerm", "weight", must.between(1, 100)),
    ("PodAffinityTerm", "topologyKey", _QUALIFIED),
    ("PodAffinityTerm", "namespaces", _LABEL),
    ("ContainerPort", "containerPort", must.port_number),
    ("ContainerPort", "hostPort", must.port_or_zero),
    ("ContainerPort ServiceBackendPort", "name", names.port_name),
    ("ContainerResizePolicy", "resourceName", must.among("cpu", "memory")),
    ("ContainerResizePolicy", "restartPolicy", must.among("NotRequired", "RestartContainer")),
    ("EnvVar", "name", must.variable_name),
    ("EnvFromSource", "prefix", must.variable_name),
    ("ConfigMapEnvSource", "name", lambda name: _SUBDOMAIN(name.removesuffix("-") or name)),
    ("SecretEnvSource", "name", lambda name: _SUBDOMAIN(name.removesuffix("-") or name)),
    ("ConfigMapKeySelector SecretKeySelector", "name", _SUBDOMAIN),
    ("ConfigMapKeySelector SecretKeySelector", "key", must.data_key),
    ("ObjectFieldSelector", "apiVersion", must.among("v1")),
    ("Probe", "initialDelaySeconds timeoutSeconds periodSeconds", must.not_negative),
    ("Probe", "successThreshold failureThreshold", must.not_negative),
    ("Probe", "terminationGracePeriodSeconds", must.at_least(1)),
    ("HTTPGetAction TCPSocketAction NetworkPolicyPort", "port", must.port),
    ("GRPCAction ServicePort", "port", must.port_number),
    ("HTTPHeader", "name", must.header_name),
    ("SleepAction", "seconds", must.not_negative),
    ("VolumeMount", "subPath subPathExpr", must.relative_path),
    ("VolumeMount", "recursiveReadOnly", must.among("Disabled", "IfPossible", "Enabled")),
    ("KeyToPath DownwardAPIVolumeFile ServiceAccountTokenProjection", "path", must.volume_file),
    ("KeyToPath DownwardAPIVolumeFile", "mode", must.file_mode),
    ("ConfigMapVolumeSource SecretVolumeSource", "defaultMode", must.file_mode),
    ("DownwardAPIVolumeSource ProjectedVolumeSource", "defaultMode", must.file_mode),
    ("ServiceAccountTokenProjection", "expirationSeconds", must.between(600, 2**32)),
    ("HostPathVolumeSource", "path", must.no_backsteps),
    ("NFSVolumeSource", "path", must.absolute_path),
    ("CSIVolumeSource", "driver", lambda name: _SUBDOMAIN(name.lower(), 63)),
    ("PersistentVolumeClaimSpec", "storageClassName volumeAttributesClassName", _SUBDOMAIN),
    ("ServicePort", "name", _LABEL),
    ("ServicePort", "appProtocol", _QUALIFIED),
    ("ServiceSpec", "externalIPs", must.ip_address),
    ("ServiceSpec", "loadBalancerClass", _QUALIFIED),
    ("ClientIPConfig", "timeoutSeconds", must.between(1, 86400)),
    ("DeploymentSpec StatefulSetSpec", "replicas minReadySeconds", must.not_negative),
    ("ReplicaSetSpec ReplicationControllerSpec", "replicas minReadySeconds", must.not_negative),
    ("DeploymentSpec", "revisionHistoryLimit progressDeadlineSeconds", must.not_negative),
    ("RollingUpdateDeployment", "maxSurge", must.count_or_percent),
    ("RollingUpdateDeployment", "maxUnavailable", must.count_or_share),
    ("DaemonSetSpec", "minReadySeconds revisionHistoryLimit", must.not_negative),
    ("StatefulSetSpec", "serviceName", _LABEL),
    ("StatefulSetOrdinals", "start", must.not_negative),
    ("RollingUpdateStatefulSetStrategy", "partition", must.not_negative),
    ("StatefulSetPersistentVolumeClaimRetentionPolicy", "whenDeleted whenScaled", _RETENTION),
    ("JobSpec", "parallelism completions activeDeadlineSeconds backoffLimit", must.not_negative),
    ("JobSpec", "backoffLimitPerIndex maxFailedIndexes ttlSecondsAfterFinished", must.not_negative),
    ("CronJobSpec", "startingDeadlineSeconds", must.not_negative),
    ("CronJobSpec", "successfulJobsHistoryLimit failedJobsHistoryLimit", must.not_negative),
    ("HorizontalPodAutoscalerSpec", "minReplicas maxReplicas", must.positive),
    ("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage", must.positive),
    ("CrossVersionObjectReference", "kind name", names.path_segment),
    ("MetricIdentifier RoleRef", "name", names.path_segment),
    ("MetricTarget", "type", must.among("Utilization", "Value", "AverageValue")),
    ("MetricTarget", "averageUtilization", must.positive),
    ("HPAScalingRules", "selectPolicy", must.among("Max", "Min", "Disabled")),
    ("HPAScalingRules", "stabilizationWindowSeconds", must.between(0, 3600)),
    ("HPAScalingPolicy", "type", must.among("Pods", "Percent")),
    ("HPAScalingPolicy", "value", must.positive),
    ("HPAScalingPolicy", "periodSeconds", must.between(1, 1800)),
    ("PodDisruptionBudgetSpec", "minAvailable maxUnavailable", must.count_or_share),
    ("IngressSpec", "ingressClassName", _SUBDOMAIN),
    ("IngressRule", "host", must.host),
    ("IngressTLS", "hosts", must.host),
    ("IngressTLS", "secretName", _SUBDOMAIN),
    ("IngressServiceBackend CustomResourceDefinitionVersion", "name", names.dns_1035_label),
    ("ServiceBackendPort", "number", must.port_or_zero),
    ("NetworkPolicyPort", "endPort", must.port_number),
    ("IPBlock", "cidr except", must.cidr),
    ("RoleRef", "apiGroup", must.among("rbac.authorization.k8s.io")),
    ("RuntimeClass", "handler", _LABEL),
    ("CustomResourceDefinitionSpec", "scope", must.among("Namespaced", "Cluster")),
    ("CustomResourceDefinitionSpec", "group", _SUBDOMAIN),
]

# Where the schema and the server's own checks disagree on what is required.
_ALSO_REQUIRED = {
    "Container": "image",
    **dict.fromkeys(("Pod", "Service", "PersistentVolumeClaim", "Ingress"), "spec"),
    **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), "spec"),
    **dict.fromkeys(("ReplicationController", "Job", "CronJob", "HorizontalPodAutoscaler"), "spec"),
    **dict.fromkeys(("JobTemplateSpec", "PodTemplateSpec"), "spec"),
    **dict.fromkeys(("ReplicaSetSpec", "ReplicationControllerSpec"), "template"),
    "PersistentVolumeClaimSpec": "accessModes",
    "ExecAction": "command",
    "PodDNSConfigOption": "name",
    **dict.fromkeys(("ConfigMapEnvSource", "ConfigMapKeySelector", "ConfigMapProjection"), "name"),
    **dict.fromkeys(("SecretEnvSource", "SecretKeySelector", "SecretProjection"), "name"),
    "ConfigMapVolumeSource": "name",
    "SecretVolumeSource": "secretName",
}
_NOT_REQUIRED = {
    "HTTPHeader": "value",
    "Sysctl": "value",
    "RoleRef": "apiGroup",
    "PreferredSchedulingTerm": "preference",
    "LimitRangeSpec": "limits",
    "EndpointSlice": "endpoints",
    "PodFailurePolicy": "rules",
    "PodFailurePolicyOnPodConditionsPattern": "status",
    "CustomResourceConversion": "strategy",
    "CSIDriver": "spec",
    "CSINodeSpec": "drivers",
}
# These have checks of their own, with fuller messages.
_CHECKED_ELSEWHERE = (
    *("LabelSelectorRequirement", "LimitRangeItem"),
    *("ResourceQuotaSpec", "ScopedResourceSelectorRequirement"),
)
# An empty string mostly means "not set". For these it does not.
_NEVER_EMPTY = (
    *("runtimeClassName", "preemptionPolicy", "nodeAffinityPolicy", "nodeTaintsPolicy"),
    *("procMount", "fsGroupChangePolicy", "supplementalGroupsPolicy", "seLinuxChangePolicy"),
    *("mountPropagation", "recursiveReadOnly", "volumeMode"),
    *("port", "appProtocol", "ipFamilyPolicy", "internalTrafficPolicy"),
    *("loadBalancerClass", "ingressClassName"),
    *("completionMode", "podReplacementPolicy", "selectPolicy"),
    *("maxSurge", "maxUnavailable", "minAvailable", "unhealthyPodEvictionPolicy"),
)


def check(struct: str, part: Field, schema: Schema) -> Findings:
    """Checks the required fields and the values of a struct whose fields have the right types."""
    if struct not in schema.field_rules:
        schema.field_rules[struct] = _rules_of(struct, schema)
    needed, choices, constraints = schema.field_rules[struct]
    values = part.mapping
    is_core_source = part.path[-1:] == ("dataSource",) and not values.get("apiGroup")
    if is_core_source and values.get("kind") != "PersistentVolumeClaim":
        needed = []  # The API server drops such a dataSource.
    for key in needed:
        if values.get(key) in (None, "", []):
            kind, constraint = schema.structs[struct][key], constraints.get(key)
            # The server cannot tell a missing number or boolean from 0 or false.
            if kind not in ("int32", "int64", "boolean") or (constraint and constraint(0)):
                yield required(part[key])
    for key in [key for key in values if key in choices or key in constraints]:
        value = values[key]
        if value is None or (value == "" and (key in needed or key not in _NEVER_EMPTY)):
            continue
        for field in part[key] if type(value) is list else [part[key]]:
            is_null_string = field.value is None and "int" not in schema.structs[struct][key]
            entry = "" if is_null_string else field.value
            if key in choices:
                if entry not in choices[key]:
                    yield unsupported(field, choices[key])
            elif entry is not None and (error := constraints[key](entry)):
                yield invalid(field, error)


def _rules_of(struct: str, schema: Schema) -> tuple[list[str], Data, dict[str, Constraint]]:
    """Returns the required fields, the choices of each enum field, and the constraints."""
    name = struct.rpartition(".")[2]
    if name in _CHECKED_ELSEWHERE:
        return [], {}, {}
    fields = schema.structs[struct]
    listed = [*schema.required.get(struct, ()), _ALSO_REQUIRED.get(name, "")]
    needed = [key for key in listed if key in fields and key != _NOT_REQUIRED.get(name)]
    rows = (row for row in _CONSTRAINTS if name in row[0].split())
    constraints = {key: constraint for _, keys, constraint in rows for key in keys.split()}
    return needed, schema.enums.get(struct, {}), constraints
