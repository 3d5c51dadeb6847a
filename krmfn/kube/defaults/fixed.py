"""The defaults that depend on nothing else in the object, and that OpenAPI may not publish."""

from krmfn.core.data import Data
from krmfn.kube.namespaces import RBAC

_TCP = {"protocol": "TCP"}
_HTTPS = {"port": 443}
_MODE = {"defaultMode": 0o644}
_ROLLING = {"type": "RollingUpdate"}
_PENDING = {"phase": "Pending"}
_ISCSI = {"iscsiInterface": "default"}
_RBD = {"keyring": "/etc/ceph/keyring", "pool": "rbd", "user": "admin"}
_SCALE_IO = {"fsType": "xfs", "storageMode": "ThinProvisioned"}
_CONTAINER = {"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
_MATCHING = {"matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {}}
_WEBHOOK = {**_MATCHING, "failurePolicy": "Fail", "timeoutSeconds": 10}

# By group and struct: they are the same in each version of a group.
_DEFAULTS: dict[str, Data] = {
    "admissionregistration.MatchResources": _MATCHING,
    "admissionregistration.MutatingWebhook": {**_WEBHOOK, "reinvocationPolicy": "Never"},
    "admissionregistration.NamedRuleWithOperations": {"scope": "*"},
    "admissionregistration.RuleWithOperations": {"scope": "*"},
    "admissionregistration.ServiceReference": _HTTPS,
    "admissionregistration.ValidatingAdmissionPolicySpec": {"failurePolicy": "Fail"},
    "admissionregistration.ValidatingWebhook": _WEBHOOK,
    "apiextensions.CustomResourceDefinitionSpec": {"conversion": {"strategy": "None"}},
    "apiextensions.ServiceReference": _HTTPS,
    "apiregistration.ServiceReference": _HTTPS,
    "apps.DaemonSetSpec": {"revisionHistoryLimit": 10},
    "apps.DaemonSetUpdateStrategy": _ROLLING,
    "apps.DeploymentSpec": {
        "progressDeadlineSeconds": 600,
        "replicas": 1,
        "revisionHistoryLimit": 10,
    },
    "apps.DeploymentStrategy": _ROLLING,
    "apps.ReplicaSetSpec": {"replicas": 1},
    "apps.StatefulSetPersistentVolumeClaimRetentionPolicy": {
        "whenDeleted": "Retain",
        "whenScaled": "Retain",
    },
    "apps.StatefulSetSpec": {
        "persistentVolumeClaimRetentionPolicy": {},
        "podManagementPolicy": "OrderedReady",
        "replicas": 1,
        "revisionHistoryLimit": 10,
    },
    "autoscaling.HorizontalPodAutoscalerSpec": {"minReplicas": 1},
    "batch.CronJobSpec": {
        "concurrencyPolicy": "Allow",
        "failedJobsHistoryLimit": 1,
        "successfulJobsHistoryLimit": 3,
        "suspend": False,
    },
    "batch.PodFailurePolicyOnPodConditionsPattern": {"status": "True"},
    "core.AzureDiskVolumeSource": {
        "cachingMode": "ReadWrite",
        "fsType": "ext4",
        "kind": "Shared",
        "readOnly": False,
    },
    "core.ConfigMapVolumeSource": _MODE,
    "core.Container": _CONTAINER,
    "core.DownwardAPIVolumeSource": _MODE,
    "core.EndpointPort": _TCP,
    "core.EphemeralContainer": _CONTAINER,
    "core.FileKeySelector": {"optional": False},
    "core.GRPCAction": {"service": ""},
    "core.HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "core.HostPathVolumeSource": {"type": ""},
    "core.ISCSIPersistentVolumeSource": _ISCSI,
    "core.ISCSIVolumeSource": _ISCSI,
    "core.NamespaceStatus": {"phase": "Active"},
    "core.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
    "core.PersistentVolumeClaimStatus": _PENDING,
    "core.PersistentVolumeStatus": _PENDING,
    "core.PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    },
    "core.Probe": {
        "failureThreshold": 3,
        "periodSeconds": 10,
        "successThreshold": 1,
        "timeoutSeconds": 1,
    },
    "core.ProjectedVolumeSource": _MODE,
    "core.RBDPersistentVolumeSource": _RBD,
    "core.RBDVolumeSource": _RBD,
    "core.ReplicationControllerSpec": {"replicas": 1},
    "core.ScaleIOPersistentVolumeSource": _SCALE_IO,
    "core.ScaleIOVolumeSource": _SCALE_IO,
    "core.Secret": {"type": "Opaque"},
    "core.SecretVolumeSource": _MODE,
    "core.ServiceAccountTokenProjection": {"expirationSeconds": 3600},
    "core.ServiceSpec": {"sessionAffinity": "None", "type": "ClusterIP"},
    "discovery.EndpointPort": {**_TCP, "name": ""},
    "flowcontrol.ExemptPriorityLevelConfiguration": {
        "lendablePercent": 0,
        "nominalConcurrencyShares": 0,
    },
    "flowcontrol.FlowSchemaSpec": {"matchingPrecedence": 1000},
    "flowcontrol.LimitedPriorityLevelConfiguration": {
        "lendablePercent": 0,
        "nominalConcurrencyShares": 30,
    },
    "flowcontrol.QueuingConfiguration": {"handSize": 8, "queueLengthLimit": 50, "queues": 64},
    "networking.IngressClassParametersReference": {"scope": "Cluster"},
    "networking.NetworkPolicyPort": _TCP,
    "rbac.RoleRef": {"apiGroup": RBAC},
    "resource.DeviceSubRequest": {"allocationMode": "ExactCount"},
    "resource.ExactDeviceRequest": {"allocationMode": "ExactCount"},
    "scheduling.PriorityClass": {"preemptionPolicy": "PreemptLowerPriority"},
    "storage.CSIDriverSpec": {
        "attachRequired": True,
        "fsGroupPolicy": "ReadWriteOnceWithFSType",
        "podInfoOnMount": False,
        "requiresRepublish": False,
        "seLinuxMount": False,
        "storageCapacity": False,
        "volumeLifecycleModes": ["Persistent"],
    },
    "storage.StorageClass": {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"},
}


def defaults_of(struct: str) -> Data:
    """Returns a struct's defaults, by field."""
    group, _, name = struct.split(".")
    return _DEFAULTS.get(f"{group}.{name}", {})
