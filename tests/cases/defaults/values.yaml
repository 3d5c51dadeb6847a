# Likely values for tests/support/valid_objects.py, by `Struct.field`, by field, or by type. Those
# of a list are its entries. A struct that is not here starts with its required fields.

# Types
string: [a, b]
boolean: [true]
int32: [1, 2, 80, 700]
int64: [1, 2, 700, 4000]
number: [1, 2.5]
int-or-string: [1, 80, 10%, http]
quantity: [1, 0.5, 1000m, "1.500", "+1", 1e3, 1E3, 1024Mi, 1.5Gi, 0.0001, 1500u, 01Ki, 8Ki, " 2 "]
time: ["2030-01-31T12:00:00Z", "2030-01-31T00:30:00.123456+01:00"]
base64: [YQ==, "YW\nJj", YR==, [1, 2]]
any: [{a: 1}, a, true]
"{}string": [{app: a}, {app: a, tier: b}, {app: a, b: null}]
"{}base64": [{a: YQ==}, {b: ""}, {c: null}]

# Structs
Container: [{name: c, image: nginx}, {name: d, image: "nginx:1", restartPolicy: Always}]
ContainerRestartRule: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
Probe: &handlers [{exec: {command: [a]}}, {httpGet: {port: 80}}, {tcpSocket: {port: 80}}, {grpc: {port: 80}}]
LifecycleHandler: [{exec: {command: [a]}}, {httpGet: {port: 80}}, {tcpSocket: {port: 80}}, {sleep: {seconds: 1}}]
EnvVarSource:
  - fieldRef: {fieldPath: metadata.name}
  - resourceFieldRef: {resource: limits.cpu}
  - configMapKeyRef: {name: a, key: a}
  - secretKeyRef: {name: a, key: a}
EnvFromSource: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
VolumeDevice: [{name: b, devicePath: /dev/a}]
DownwardAPIVolumeFile:
  - {path: a, fieldRef: {fieldPath: metadata.name}}
  - {path: b, resourceFieldRef: {resource: limits.cpu, containerName: a}}
ConfigMapVolumeSource: &named [{name: a}]
ConfigMapProjection: *named
SecretProjection: *named
LocalObjectReference: *named
PodDNSConfigOption: *named
SecretReference: [{name: a, namespace: a}]
ObjectReference: [{name: a, namespace: default}]
SecretVolumeSource: [{secretName: a}]
FCVolumeSource: [{wwids: [a]}, {targetWWNs: [a], lun: 1}]
FlockerVolumeSource: [{datasetName: a}, {datasetUUID: a}]
AzureDiskVolumeSource: [{diskName: a, diskURI: "https://a.invalid/a"}]
QuobyteVolumeSource: [{registry: "a.invalid:1", volume: a}]
ScaleIOVolumeSource: &scale-io [{gateway: a, system: a, volumeName: a}]
ScaleIOPersistentVolumeSource: *scale-io
StorageOSVolumeSource: &storage-os [{volumeName: a}]
StorageOSPersistentVolumeSource: *storage-os
ImageVolumeSource: [{reference: a}]
EphemeralVolumeSource: [{volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}]
PersistentVolumeClaim: [{metadata: {name: a}, spec: *claim}]
TypedLocalObjectReference: &sources
  - {kind: PersistentVolumeClaim, name: a}
  - {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}
  - {apiGroup: example.com, kind: Lathe, name: a}
TypedObjectReference: *sources
SeccompProfile: &profiles [{type: RuntimeDefault}, {type: Unconfined}, {type: Localhost, localhostProfile: a}]
AppArmorProfile: *profiles
Toleration: [{operator: Exists}, {key: a}, {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}]
Taint: [{key: a, effect: NoExecute}, {key: node.kubernetes.io/not-ready, effect: NoSchedule}]
LabelSelectorRequirement: &requirements [{key: app, operator: Exists}, {key: app, operator: In, values: [a]}]
NodeSelectorRequirement: [{key: app, operator: Exists}, {key: metadata.name, operator: In, values: [a]}]
FieldSelectorRequirement: *requirements
ScopedResourceSelectorRequirement: [{scopeName: PriorityClass, operator: In, values: [a]}]
PodAffinityTerm: [{topologyKey: zone}, {topologyKey: zone, labelSelector: {}, matchLabelKeys: [app]}]
PodResourceClaim: [{name: b, resourceClaimName: a}, {name: b, resourceClaimTemplateName: a}, {name: b, source: {resourceClaimName: a}}]
PodFailurePolicyRule:
  - {action: Ignore, onExitCodes: {operator: In, values: [1]}}
  - {action: Count, onPodConditions: [{type: a, status: "False"}]}
SuccessPolicyRule: [{succeededCount: 1}, {succeededIndexes: "1"}]
OwnerReference: [{apiVersion: v1, kind: Pod, name: a, uid: a}]
PolicyRule: [{verbs: [get], apiGroups: [""], resources: [pods]}, {verbs: [get], nonResourceURLs: [/a]}]
AggregationRule: [{clusterRoleSelectors: [{}]}]
Subject:
  - {kind: User, name: a}
  - {kind: Group, name: a}
  - {kind: ServiceAccount, name: a, namespace: a}
PolicyRulesWithSubjects:
  - subjects: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}]
    resourceRules: [{verbs: [get], apiGroups: [a], resources: [a], clusterScope: true}]
  - subjects: [{kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
FlowDistinguisherMethod: [{type: ByUser}]
MetricSpec:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
  - {type: Resource, resource: {name: memory, target: &average {type: AverageValue, averageValue: 1024Mi}}}
  - {type: ContainerResource, containerResource: {name: cpu, container: a, target: *average}}
  - {type: Pods, pods: {metric: {name: a}, target: *average}}
  - {type: External, external: {metric: {name: a}, target: {type: Value, value: 0.0001}}}
  - {type: Object, object: {metric: {name: a}, describedObject: {apiVersion: v1, kind: Pod, name: a}, target: *average}}
HPAScalingPolicy: [{type: Pods, value: 1, periodSeconds: 1}]
HTTPIngressPath:
  - {path: /, pathType: Prefix, backend: {service: {name: a, port: {name: a}}}}
  - {pathType: ImplementationSpecific, backend: {resource: {kind: a, name: a}}}
IngressClassParametersReference: [{kind: a, name: a}, {kind: a, name: a, scope: Namespace, namespace: a}]
NetworkPolicyPeer: [{podSelector: {}}, {ipBlock: {cidr: 192.0.2.0/24}}]
NetworkPolicyPort: [{}, {port: 1}]
WebhookClientConfig: [{url: "https://a.invalid"}, {service: {name: a, namespace: a}}]
ServiceReference: [{name: a, namespace: a}]
CustomResourceConversion: [{strategy: None}, {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}}]
CustomResourceDefinitionVersion: [{name: v2, schema: {openAPIV3Schema: {type: object}}}]
CustomResourceColumnDefinition: [{name: a, type: string, jsonPath: .a}]
CustomResourceSubresourceScale: [{specReplicasPath: .spec.a, statusReplicasPath: .status.a}]
JSONSchemaProps: [{}, {type: string}, {type: object}, {type: number}]
RuleWithOperations: &rules [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [a]}]
NamedRuleWithOperations: *rules
ParamKind: [{apiVersion: v1, kind: ConfigMap}]
ParamRef: [{name: a, parameterNotFoundAction: Deny}, {selector: {}, parameterNotFoundAction: Allow}]
DeviceRequest:
  - {name: a, exactly: {deviceClassName: a}}
  - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
DeviceSelector: [{cel: {expression: "true"}}]
DeviceConstraint: [{matchAttribute: example.com/a}]
DeviceClassConfiguration: &opaque [{opaque: {driver: a.example.com, parameters: {a: 1}}}]
DeviceClaimConfiguration: *opaque
DeviceAttribute: [{int: 0}, {bool: false}, {string: ""}, {version: 1.0.0}]

# Fields
annotations:
  - {a: b}
  - {pod.beta.kubernetes.io/init-containers: "[]"}
  - {container.apparmor.security.beta.kubernetes.io/a: localhost/a}
  - {container.apparmor.security.beta.kubernetes.io/a: unconfined}
  - {deprecated.daemonset.template.generation: "07"}
  - {deprecated.deployment.rollback.to: "07"}
  - {autoscaling.alpha.kubernetes.io/conditions: "[]"}
  - {autoscaling.alpha.kubernetes.io/behavior: '{"scaleUp": {"selectPolicy": "Min", "policies": [{"type": "Pods", "value": 1, "periodSeconds": 1}]}}'}
  - {autoscaling.alpha.kubernetes.io/behavior: "{"}
  - {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods", "pods": {"targetAverageValue": 0.5, "metricName": "a"}}]'}
  - {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Resource", "resource": {"targetAverageUtilization": 5, "name": "cpu"}}]'}
  - {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "External", "external": {"targetValue": 1, "metricName": "a", "metricSelector": {"matchLabels": {"b": "c", "a": "d"}}}}]'}
  - {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Object", "object": {"averageValue": 1, "metricName": "a", "target": {"name": "a", "kind": "Pod", "apiVersion": "v1"}}}]'}
  - {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}
ObjectMeta.namespace: [default]
finalizers: [example.com/a, kubernetes.io/pvc-protection, kubernetes]
image: [a, "a:latest", "a:1", "a.invalid:5000/a", "A", "a b", "a@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", "a:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"]
Container.restartPolicy: [Always]
ContainerResizePolicy.restartPolicy: [NotRequired]
resourceName: [cpu]
recursiveReadOnly: [Disabled]
seLinuxChangePolicy: [Recursive]
terminationGracePeriodSeconds: [1, 60, -1]
priorityClassName: [system-node-critical]
serviceAccountName: [default]
serviceAccount: [default]
mountPath: [/a, /b, /var/run/secrets/kubernetes.io/serviceaccount]
path: [a, /a]
ip: &addresses [192.0.2.1, 192.0.2.2]
addresses: *addresses
EndpointSubset.addresses: [{ip: 192.0.2.3}]
NodeStatus.addresses: [{type: InternalIP, address: 192.0.2.3}]
externalIPs: *addresses
nameservers: *addresses
hostIP: *addresses
clusterIP: [None, 10.96.0.200]
clusterIPs: [None, 10.96.0.200]
nodePort: [30001, 30002]
healthCheckNodePort: [30003]
trafficDistribution: [PreferClose]
podCIDR: &ranges [192.0.2.0/24]
podCIDRs: *ranges
loadBalancerSourceRanges: *ranges
except: [192.0.2.0/25]
iqn: ["iqn.2001-04.com.example:a"]
initiatorName: ["iqn.2001-04.com.example:a"]
managedBy: [example.com/a]
timeZone: [Etc/UTC]
selectPolicy: [Min, Disabled]
MutatingWebhook.name: &hooks [a.example.com]
ValidatingWebhook.name: *hooks
admissionReviewVersions: [v1]
sideEffects: [None]
scope: ["*", Cluster, Namespaced]
expression: ["true"]
rule: ["true"]
messageExpression: ["'a'"]
valueExpression: ["'a'"]
reason: [a, Invalid, FieldValueInvalid]
fsGroupPolicy: [File, None]
volumeLifecycleModes: [Ephemeral, Persistent]
LimitRangeItem.type: [Container, Pod]
LeaseSpec.strategy: [OldestEmulationVersion]
labelSelectorPath: [.status.b]
x-kubernetes-list-type: [atomic, set]
x-kubernetes-map-type: [atomic]
format: [date]
JSONSchemaProps.items: [{type: string}]
