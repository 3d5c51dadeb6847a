# Small valid objects, from which tests/support/valid_objects.py grows others. Each kind has one,
# and more where a feature needs several fields at once.
- {apiVersion: v1, kind: Pod, spec: &pod {containers: [&container {name: a, image: nginx}]}}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: &labels {app: a}
    annotations: {container.apparmor.security.beta.kubernetes.io/a: runtime/default}
  spec:
    hostNetwork: true
    initContainers: [{name: b, image: "nginx:1", resources: &limited {limits: {cpu: 1, memory: 1Gi}}}]
    containers: [{name: a, image: nginx, ports: [{containerPort: 80}], resources: *limited}]
    volumes: [{name: a}, {name: b, persistentVolumeClaim: {claimName: a}}]
- apiVersion: v1
  kind: Pod
  metadata: {labels: {app: a, tier: b}}
  spec:
    containers: [*container]
    resourceClaims: [{name: a, resourceClaimName: a}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [tier]}
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [tier]}
- apiVersion: v1
  kind: Pod
  spec:
    resources: {limits: {cpu: 4, memory: 4Gi}}
    containers: [{name: a, image: nginx, resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}}}]
- {apiVersion: v1, kind: PodTemplate, template: &template {metadata: {labels: *labels}, spec: *pod}}
- {apiVersion: v1, kind: ReplicationController, spec: {template: *template}}
- {apiVersion: apps/v1, kind: Deployment, spec: &workload {selector: {matchLabels: *labels}, template: *template}}
- {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
- {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
- {apiVersion: apps/v1, kind: StatefulSet, spec: *workload}
- {apiVersion: apps/v1, kind: ControllerRevision, data: {a: 1}}
- {apiVersion: batch/v1, kind: Job, spec: &job {template: &once {spec: {restartPolicy: Never, containers: [*container]}}}}
- apiVersion: batch/v1
  kind: Job
  spec: &indexed
    completionMode: Indexed
    completions: 5
    backoffLimitPerIndex: 1
    podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
    template: {<<: *once, metadata: {labels: *labels}}
- apiVersion: batch/v1
  kind: Job
  spec: {manualSelector: true, selector: {matchLabels: *labels}, template: {<<: *once, metadata: {labels: *labels}}}
- {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
- {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: *indexed}}}
- {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, spec: {clusterIP: None}}
- {apiVersion: v1, kind: Service, spec: {type: ExternalName, externalName: a.invalid}}
- apiVersion: v1
  kind: Service
  spec:
    type: LoadBalancer
    sessionAffinity: ClientIP
    externalTrafficPolicy: Local
    ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]
- {apiVersion: v1, kind: Service, spec: {type: NodePort, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}}
- {apiVersion: v1, kind: Endpoints, subsets: [{addresses: [{ip: 192.0.2.9}, {ip: 192.0.2.1}], ports: [{port: 80}]}]}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4}
- {apiVersion: v1, kind: ConfigMap}
- {apiVersion: v1, kind: Secret}
- {apiVersion: v1, kind: ServiceAccount}
- {apiVersion: v1, kind: Namespace}
- {apiVersion: v1, kind: Node}
- {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container}]}}
- {apiVersion: v1, kind: ResourceQuota}
- {apiVersion: v1, kind: Binding, metadata: {name: unbound}, target: {name: a}}
- {apiVersion: v1, kind: Event, involvedObject: {namespace: default}}
- apiVersion: events.k8s.io/v1
  kind: Event
  eventTime: "2030-01-31T12:00:00.000001+01:00"
  reportingController: example.com/a
  reportingInstance: a
  action: a
  reason: a
  type: Normal
- {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- {apiVersion: v1, kind: PersistentVolume, spec: {<<: &volume {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}, hostPath: {path: /a}}}
- apiVersion: v1
  kind: PersistentVolume
  spec:
    <<: *volume
    local: {path: /a}
    nodeAffinity: {required: &nodes {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver}
- {apiVersion: storage.k8s.io/v1, kind: CSINode}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: a}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  spec: {attacher: a, nodeName: a, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: a, parameters: {a: b}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: a}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, spec: &scaled {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: *scaled}
- {apiVersion: policy/v1, kind: PodDisruptionBudget}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
- {apiVersion: coordination.k8s.io/v1, kind: Lease}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [192.0.2.0/24]}}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  spec:
    signerName: example.com/a
    usages: [client auth]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISE1HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCSlNNdUpubE81Y2psZU1rQ1p0MXpqdThlNXlRZEdhejdvUkovaDJQRXpsbEdRSXlzNWR1TUd5ZVZQeUhRUnFCCmhjQWNqMkliU1dsekpBYnVZWGhlZGd1Z0FEQUtCZ2dxaGtqT1BRUURBZ05KQURCR0FpRUFoRU5LeDRQSThjY0IKWFQydlA1YTViZURsT0JWUmUzQ0ZzMjZNcVZiOWVsSUNJUUMyWWZFdkFuWXVZd2tzY2diOHpOU0FwQ2ZUdnJzQQp2akxhMEE4bVBKbTk1Zz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, spec: &flow {priorityLevelConfiguration: {name: a}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, spec: &level {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, spec: *level}
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
    validations: [{expression: "true"}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny]}}
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.served.example.com}, spec: {group: served.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: lathes.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Lathe, plural: lathes}
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              a: {type: array, items: {type: string}}
              b: {type: object, additionalProperties: {type: integer}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate}
- {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, spec: {driver: a.example.com, nodeName: a, pool: {name: a, resourceSliceCount: 1}}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, spec: {driver: a.example.com, nodeSelector: *nodes, pool: {name: a, resourceSliceCount: 1}}}
- {apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview, metadata: {}}
- {apiVersion: authentication.k8s.io/v1, kind: TokenReview, metadata: {}, spec: {token: a}}
- {apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, metadata: {}, spec: {user: a, nonResourceAttributes: {}}}
- {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectAccessReview, metadata: {}, spec: {resourceAttributes: {}}}
- {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, metadata: {}, spec: {namespace: a}}
- {apiVersion: authorization.k8s.io/v1, kind: LocalSubjectAccessReview, metadata: {namespace: default}, spec: {user: a, resourceAttributes: {namespace: default}}}
