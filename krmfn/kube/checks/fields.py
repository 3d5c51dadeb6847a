"""Checks of single fields: the schema's choices and required fields, and a table of constraints."""

from krmfn.core.data import Data
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.wording import Findings, invalid, required, unsupported
from krmfn.kube.resource import Field
from krmfn.kube.schema import Schema

_LABEL, _SUBDOMAIN, _QUALIFIED = names.dns_label, names.dns_subdomain, names.qualified_name


def _not_negative(*keys: str) -> dict[str, Constraint]:
    return dict.fromkeys(keys, must.not_negative)


# By struct, without its group and version. For a list, the constraint is on each entry.
_CONSTRAINTS: dict[str, dict[str, Constraint]] = {
    "ObjectMeta": {"finalizers": _QUALIFIED},
    "PodSpec": {
        "activeDeadlineSeconds": must.positive,
        "hostname": _LABEL,
        "subdomain": _LABEL,
        **dict.fromkeys(("nodeName", "priorityClassName", "runtimeClassName"), _SUBDOMAIN),
        **dict.fromkeys(("serviceAccount", "serviceAccountName"), _SUBDOMAIN),
    },
    "PodOS": {"name": must.among("linux", "windows")},
    "PodDNSConfig": {"nameservers": must.ip_address},
    "PodReadinessGate": {"conditionType": _QUALIFIED},
    "PodSchedulingGate": {"name": _QUALIFIED},
    "PodResourceClaim": {"name": _LABEL, "resourceClaimName": _SUBDOMAIN},
    "PodSecurityContext": {
        **dict.fromkeys(("fsGroup", "runAsGroup", "runAsUser", "supplementalGroups"), must.user_id),
        "seLinuxChangePolicy": must.among("Recursive"),
    },
    "SecurityContext": dict.fromkeys(("runAsGroup", "runAsUser"), must.user_id),
    "Sysctl": {"name": must.sysctl_name},
    "HostAlias": {"ip": must.ip_address, "hostnames": _SUBDOMAIN},
    "Toleration": {"key": _QUALIFIED},
    "TopologySpreadConstraint": {"maxSkew": must.positive, "minDomains": must.positive},
    "NodeSelectorRequirement": {"key": _QUALIFIED},
    "PreferredSchedulingTerm": {"weight": must.between(1, 100)},
    "WeightedPodAffinityTerm": {"weight": must.between(1, 100)},
    "PodAffinityTerm": {"topologyKey": _QUALIFIED, "namespaces": _LABEL},
    "Container": {"name": _LABEL},
    "ContainerPort": {
        "containerPort": must.port_number,
        "hostPort": must.port_or_zero,
        "name": names.port_name,
    },
    "ContainerResizePolicy": {
        "resourceName": must.among("cpu", "memory"),
        "restartPolicy": must.among("NotRequired", "RestartContainer"),
    },
    "EnvVar": {"name": must.variable_name},
    "EnvFromSource": {"prefix": must.variable_name},
    "ConfigMapEnvSource": {"name": lambda name: _SUBDOMAIN(name.removesuffix("-") or name)},
    "SecretEnvSource": {"name": lambda name: _SUBDOMAIN(name.removesuffix("-") or name)},
    "ConfigMapKeySelector": {"name": _SUBDOMAIN, "key": must.data_key},
    "SecretKeySelector": {"name": _SUBDOMAIN, "key": must.data_key},
    "ObjectFieldSelector": {"apiVersion": must.among("v1")},
    "Probe": {
        **_not_negative("initialDelaySeconds", "timeoutSeconds", "periodSeconds"),
        **_not_negative("successThreshold", "failureThreshold"),
        "terminationGracePeriodSeconds": must.at_least(1),
    },
    "HTTPGetAction": {"port": must.port},
    "HTTPHeader": {"name": must.header_name},
    "TCPSocketAction": {"port": must.port},
    "GRPCAction": {"port": must.port_number},
    "SleepAction": {"seconds": must.not_negative},
    "Volume": {"name": _LABEL},
    "VolumeMount": {
        "subPath": must.relative_path,
        "subPathExpr": must.relative_path,
        "recursiveReadOnly": must.among("Disabled", "IfPossible", "Enabled"),
    },
    "KeyToPath": {"path": must.volume_file, "mode": must.file_mode},
    "DownwardAPIVolumeFile": {"path": must.volume_file, "mode": must.file_mode},
    **{
        f"{source}VolumeSource": {"defaultMode": must.file_mode}
        for source in ("ConfigMap", "Secret", "DownwardAPI", "Projected")
    },
    "ServiceAccountTokenProjection": {
        "expirationSeconds": must.between(600, 2**32),
        "path": must.volume_file,
    },
    "HostPathVolumeSource": {"path": must.no_backsteps},
    "NFSVolumeSource": {"path": must.absolute_path},
    "CSIVolumeSource": {"driver": lambda name: _SUBDOMAIN(name.lower(), 63)},
    "PersistentVolumeClaimSpec": dict.fromkeys(
        ("storageClassName", "volumeAttributesClassName"), _SUBDOMAIN
    ),
    "ServicePort": {"port": must.port_number, "name": _LABEL, "appProtocol": _QUALIFIED},
    "ServiceSpec": {"externalIPs": must.ip_address, "loadBalancerClass": _QUALIFIED},
    "ClientIPConfig": {"timeoutSeconds": must.between(1, 86400)},
    "DeploymentSpec": _not_negative(
        "replicas", "minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds"
    ),
    "RollingUpdateDeployment": {
        "maxSurge": must.count_or_percent,
        "maxUnavailable": must.count_or_share,
    },
    "ReplicaSetSpec": _not_negative("replicas", "minReadySeconds"),
    "ReplicationControllerSpec": _not_negative("replicas", "minReadySeconds"),
    "DaemonSetSpec": _not_negative("minReadySeconds", "revisionHistoryLimit"),
    "StatefulSetSpec": {**_not_negative("replicas", "minReadySeconds"), "serviceName": _LABEL},
    "StatefulSetOrdinals": {"start": must.not_negative},
    "RollingUpdateStatefulSetStrategy": {"partition": must.not_negative},
    "StatefulSetPersistentVolumeClaimRetentionPolicy": dict.fromkeys(
        ("whenDeleted", "whenScaled"), must.among("Retain", "Delete")
    ),
    "JobSpec": {
        **_not_negative("parallelism", "completions", "activeDeadlineSeconds", "backoffLimit"),
        **_not_negative("backoffLimitPerIndex", "maxFailedIndexes", "ttlSecondsAfterFinished"),
    },
    "CronJobSpec": _not_negative(
        "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"
    ),
    "HorizontalPodAutoscalerSpec": dict.fromkeys(
        ("minReplicas", "maxReplicas", "targetCPUUtilizationPercentage"), must.positive
    ),
    "CrossVersionObjectReference": {"kind": names.path_segment, "name": names.path_segment},
    "MetricIdentifier": {"name": names.path_segment},
    "MetricTarget": {
        "type": must.among("Utilization", "Value", "AverageValue"),
        "averageUtilization": must.positive,
    },
    "HPAScalingRules": {
        "selectPolicy": must.among("Max", "Min", "Disabled"),
        "stabilizationWindowSeconds": must.between(0, 3600),
    },
    "HPAScalingPolicy": {
        "type": must.among("Pods", "Percent"),
        "value": must.positive,
        "periodSeconds": must.between(1, 1800),
    },
    "PodDisruptionBudgetSpec": dict.fromkeys(
        ("minAvailable", "maxUnavailable"), must.count_or_share
    ),
    "IngressSpec": {"ingressClassName": _SUBDOMAIN},
    "IngressRule": {"host": must.host},
    "IngressTLS": {"hosts": must.host, "secretName": _SUBDOMAIN},
    "IngressServiceBackend": {"name": names.dns_1035_label},
    "ServiceBackendPort": {"name": names.port_name, "number": must.port_or_zero},
    "NetworkPolicyPort": {"port": must.port, "endPort": must.port_number},
    "IPBlock": {"cidr": must.cidr, "except": must.cidr},
    "RoleRef": {"apiGroup": must.among("rbac.authorization.k8s.io"), "name": names.path_segment},
    "RuntimeClass": {"handler": _LABEL},
    "CustomResourceDefinitionSpec": {
        "scope": must.among("Namespaced", "Cluster"),
        "group": _SUBDOMAIN,
    },
    "CustomResourceDefinitionVersion": {"name": names.dns_1035_label},
}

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
    return needed, schema.enums.get(struct, {}), _CONSTRAINTS.get(name, {})
