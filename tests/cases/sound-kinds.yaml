# Manifests that Kubernetes 1.34 accepts. Between them they use every field of these kinds.
apiVersion: v1
kind: Service
metadata:
  name: balanced
  annotations:
    service.kubernetes.io/topology-mode: Auto
    service.kubernetes.io/topology-aware-hints: Auto
spec:
  type: LoadBalancer
  selector: {app: shop}
  externalIPs: [192.0.2.1, "2001:db8::1"]
  externalTrafficPolicy: Local
  internalTrafficPolicy: Local
  healthCheckNodePort: 30999
  loadBalancerClass: example.com/metal
  loadBalancerIP: 192.0.2.7
  loadBalancerSourceRanges: [" 192.0.2.0/24"]
  allocateLoadBalancerNodePorts: false
  publishNotReadyAddresses: true
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  trafficDistribution: PreferClose
  ports:
    - {name: dns, port: 53, targetPort: dns, appProtocol: example.com/dns, nodePort: 30053}
    - {name: dns-udp, port: 53, targetPort: 53, protocol: UDP, nodePort: 30053}
---
apiVersion: v1
kind: Service
metadata:
  name: annotated
  annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, ::/0"}
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec:
  type: NodePort
  clusterIP: 10.96.7.7
  clusterIPs: [10.96.7.7]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  sessionAffinity: None
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}
  ports: [{port: 80, protocol: SCTP}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec:
  type: ClusterIP
  clusterIP: None
  clusterIPs: [None]
  ipFamilies: [IPv4, IPv6]
  ipFamilyPolicy: PreferDualStack
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec:
  type: ExternalName
  externalName: db.example.com.
  internalTrafficPolicy: Cluster
  ports: [{port: 5432, nodePort: 30432}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets:
  - addresses:
      - ip: 192.0.2.1
        hostname: one
        nodeName: node.example.com
        targetRef: {apiVersion: v1, kind: Pod, name: a, namespace: b, uid: c, fieldPath: d}
    ports: [{name: http, port: 80, protocol: TCP, appProtocol: http}, {name: dns, port: 53}]
  - notReadyAddresses: [{ip: "2001:db8::1"}]
    ports: [{port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: four}
addressType: IPv4
endpoints:
  - addresses: [192.0.2.1, 192.0.2.2]
    conditions: {ready: true, serving: true, terminating: false}
    deprecatedTopology: {rack: a}
    hints: {forZones: [{name: zone-a}]}
    hostname: one
    nodeName: node.example.com
    zone: zone-a
    targetRef: {kind: Pod, name: a, resourceVersion: "1"}
ports: [{name: http, port: 80, protocol: TCP, appProtocol: http}, {port: 53}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: six}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"], hints: {forNodes: [{name: node-a}]}}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: named}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, annotations: {kubernetes.io/ingress.class: traefik}}
spec:
  ingressClassName: traefik
  tls: [{hosts: ["*.example.com", example.com], secretName: tls}]
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: files}}
  rules:
    - host: "*.example.com"
      http:
        paths:
          - {path: /a, pathType: Exact, backend: {service: {name: shop, port: {number: 80}}}}
          - path: /b
            pathType: ImplementationSpecific
            backend: {service: {name: shop, port: {name: http}}}
    - host: example.com
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: traefik}
spec:
  controller: traefik.io/ingress-controller
  parameters: {apiGroup: example.com, kind: Settings, name: a, scope: Namespace, namespace: b}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: wide}
spec: {controller: example.com/a, parameters: {kind: Settings, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [shop]}]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - {podSelector: {}, namespaceSelector: {matchLabels: {team: a}}}
        - ipBlock: {cidr: "2001:db8::/32", except: ["2001:db8::/64"]}
      ports: [{port: http}, {protocol: UDP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 8000, endPort: 9000, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: more}
spec: {cidrs: [10.200.0.0/24, "2001:db8::/112"]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 10.200.0.1}
spec: {parentRef: {group: example.com, resource: gateways, namespace: a, name: b}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "example:monitor"}
aggregationRule:
  clusterRoleSelectors:
    - {matchLabels: {monitor: "true"}, matchExpressions: [{key: a, operator: In, values: [b]}]}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
  - {apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {generateName: "example:"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {kind: ServiceAccount, name: robot, namespace: a, apiGroup: ""}
  - {kind: User, name: a@example.com}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {kind: Role, name: reader}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: devs}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  generateName: robot-
  namespace: default
  generation: 1
  uid: 11111111-1111-1111-1111-111111111111
  creationTimestamp: "2030-01-01T00:00:00Z"
  deletionTimestamp: "2030-01-01T00:00:00Z"
  deletionGracePeriodSeconds: 30
  selfLink: /a
  labels: {example.com/team: a}
  annotations: {example.com/Note: text}
  finalizers: [example.com/keep, orphan]
  ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: a, uid: a, controller: true}
    - {apiVersion: v1, kind: Pod, name: b, uid: b, controller: false, blockOwnerDeletion: true}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: token}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, generateName: settings-}
immutable: true
data: {a.conf: text}
binaryData: {b.bin: aGk=}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}
type: kubernetes.io/service-account-token
immutable: true
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
data: {username: c29tZW9uZQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: placeholder}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: "{}"}
---
apiVersion: v1
kind: Namespace
metadata:
  name: team
  labels: {pod-security.kubernetes.io/warn: baseline, kubernetes.io/metadata.name: team}
spec: {finalizers: [kubernetes, example.com/keep]}
status: {phase: Active}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: everything}
spec:
  hard:
    services.nodeports: "1"
    hugepages-2Mi: 1Gi
    requests.example.com/gpu: "1"
    fast.storageclass.storage.k8s.io/requests.storage: 1Gi
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: "10", cpu: "1"}
  scopes: [Terminating, NotBestEffort]
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: NotIn, values: [high]}
      - {scopeName: CrossNamespacePodAffinity, operator: Exists}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: gold}
spec:
  hard: {requests.storage: 1Ti, persistentvolumeclaims: "2"}
  scopeSelector:
    matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [gold]}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
    - type: Container
      min: {cpu: 10m, ephemeral-storage: 1Mi}
      defaultRequest: {cpu: 100m, example.com/gpu: "1"}
      default: {cpu: 200m, example.com/gpu: "1", hugepages-2Mi: 2Mi}
      max: {cpu: "1"}
      maxLimitRequestRatio: {cpu: "4"}
    - {type: PersistentVolumeClaim, max: {storage: 1Gi}}
    - {type: example.com/Image, max: {storage: 1Gi}}
---
apiVersion: v1
kind: Node
metadata:
  name: node.example.com
  annotations: {scheduler.alpha.kubernetes.io/taints: '[{"key": "a", "effect": "NoSchedule"}]'}
spec:
  podCIDR: 10.1.0.0/24
  podCIDRs: [10.1.0.0/24, "2001:db8::/64"]
  providerID: example://a
  externalID: a
  unschedulable: true
  configSource: {configMap: {name: a, namespace: b, kubeletConfigKey: c}}
  taints:
    - {key: example.com/gpu, value: a, effect: NoExecute, timeAdded: "2030-01-01T00:00:00Z"}
    - {key: example.com/gpu, effect: NoSchedule}
status:
  capacity: {cpu: "2", pods: "110", example.com/gpu: "1"}
  allocatable: {memory: 1Gi}
  addresses: [{type: InternalIP, address: 192.0.2.1}]
---
apiVersion: v1
kind: Binding
metadata: {name: waiting}
target: {kind: Node, name: node-a}
---
apiVersion: v1
kind: Event
metadata: {name: "older:form", namespace: default}
involvedObject: {kind: Pod, name: a, namespace: default}
count: 2
firstTimestamp: "2030-01-01T00:00:00Z"
lastTimestamp: "2030-01-01T00:00:00Z"
source: {component: kubelet, host: node-a}
type: Normal
---
apiVersion: v1
kind: Event
metadata: {name: newer, namespace: kube-public}
involvedObject: {kind: Pod, name: a, namespace: kube-public}
related: {kind: Node, name: node-a}
eventTime: "2030-01-01T00:00:00.000000Z"
series: {count: 2, lastObservedTime: "2030-01-01T00:00:00.000000Z"}
reportingComponent: example.com/controller
reportingInstance: one
action: Start
reason: Started
message: text
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: started, namespace: default}
regarding: {kind: Pod, name: a, namespace: default}
related: {kind: Node, name: node-a}
eventTime: "2030-01-01T00:00:00.000000Z"
series: {count: 2, lastObservedTime: "2030-01-01T00:00:00.000000Z"}
reportingController: example.com/controller
reportingInstance: one
action: Start
reason: Started
note: text
type: Warning
deprecatedCount: 0
deprecatedSource: {component: ""}
deprecatedFirstTimestamp: null
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader, finalizers: [keep]}
spec:
  holderIdentity: one
  leaseDurationSeconds: 15
  leaseTransitions: 1
  acquireTime: "2030-01-01T00:00:00.000000Z"
  renewTime: "2030-01-01T00:00:00.000000+01:00"
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: coordinated}
spec: {strategy: OldestEmulationVersion, preferredHolder: two}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000000000
globalDefault: false
preemptionPolicy: Never
description: text
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {cpu: 100m, hugepages-2Mi: 2Mi, example.com/gpu: "1"}}
scheduling:
  nodeSelector: {example.com/sandbox: "true"}
  tolerations:
    - {key: sandbox, operator: Equal, value: a, effect: NoExecute, tolerationSeconds: 5}
    - {operator: Exists}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  caBundle: aGk=
  insecureSkipTLSVerify: false
  service: {name: metrics, namespace: kube-system, port: 443}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.org}
spec: {group: example.org, version: v1, groupPriorityMinimum: 20000, versionPriority: 1000}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: "Any Name"}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUk1FVUNBUUF3RWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFPVTRKUkR1L1hQegovMzFBOVJ0bEorNmFMcTcrK1lJekl5clBhc2ZoSUxyR29BQXdCUVlESzJWd0EwRUFnb0ErZW9vT0FZTFRrMFQ3Ck1iT2VjVlh3OU5kTWtwQ0trT1NEcHRTNVljOHQxZnJEL3NpTlVMVHFkWDRJQm0ySjNpK0Y0L21aZWgyeDAxL0QKVFgxdkNnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  signerName: example.com/signer.one
  expirationSeconds: 600
  usages: [client auth, digital signature]
  username: a
  uid: b
  groups: [c]
  extra: {d: [e]}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: robots}
spec:
  matchingPrecedence: 900
  priorityLevelConfiguration: {name: workload-low}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: "*", namespace: a}}
        - {kind: User, user: {name: a}}
        - {kind: Group, group: {name: b}}
      resourceRules:
        - {verbs: [get, list], apiGroups: ["*"], resources: [pods, nodes], namespaces: [a, b]}
        - {verbs: ["*"], apiGroups: [""], resources: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz/*, /]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: queued}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 50
    borrowingLimitPercent: 200
    limitResponse: {type: Queue, queuing: {queues: 64, handSize: 6, queueLengthLimit: 50}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: exempt}
spec: {type: Exempt, exempt: {nominalConcurrencyShares: 1, lendablePercent: 1}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: catch-all}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 5, lendablePercent: 0, limitResponse: {type: Reject}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: exempt}
spec:
  matchingPrecedence: 1
  priorityLevelConfiguration: {name: exempt}
  rules:
    - subjects: [{kind: Group, group: {name: "system:masters"}}]
      resourceRules:
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: ["*"], nonResourceURLs: ["*"]}]
---
# These two are for 1.30 and 1.31.
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: FlowSchema
metadata: {name: older}
spec:
  priorityLevelConfiguration: {name: workload-low}
  rules:
    - subjects: [{kind: User, user: {name: a}}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: {name: older}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 1, limitResponse: {type: Queue, queuing: {handSize: 2}}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {shared: true}}}]
  extendedResourceName: example.com/gpu
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus}
spec:
  devices:
    requests:
      - name: exact
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          adminAccess: false
          selectors:
            - cel:
                expression: >-
                  device.capacity["example.com"].memory.compareTo(quantity("1Gi")) >= 0 &&
                  device.attributes["example.com"].driverVersion.isGreaterThan(semver("1.0.0"))
          tolerations: [{key: a, operator: Exists}, {key: a, value: b, effect: NoSchedule}]
          capacity: {requests: {memory: 1Gi}}
      - name: either
        firstAvailable:
          - {name: all, deviceClassName: gpu.example.com, allocationMode: All}
          - {name: one, deviceClassName: gpu.example.com, count: 1}
    constraints: [{requests: [exact, either/all], matchAttribute: example.com/numa}]
    config: [{requests: [either], opaque: {driver: GPU.example.com, parameters: {}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec:
  metadata: {labels: {team: a}, annotations: {note: text}}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-a}
spec:
  driver: gpu.example.com
  pool: {name: rack/node-a, generation: 1, resourceSliceCount: 1}
  nodeName: node-a
  devices:
    - name: gpu-0
      attributes:
        model: {string: large}
        example.com/numa: {int: 0}
        shared: {bool: false}
        driverVersion: {version: 1.0.0-rc.1+b}
      capacity: {memory: {value: 80Gi}}
      taints: [{key: a, effect: NoSchedule}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: rack}
spec:
  driver: gpu.example.com
  pool: {name: rack, resourceSliceCount: 1}
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: everywhere}
spec: {driver: gpu.example.com, pool: {name: all, resourceSliceCount: 1}, allNodes: true}
---
apiVersion: authentication.k8s.io/v1
kind: TokenReview
metadata: {labels: {a: b}}
spec: {token: placeholder, audiences: [a]}
---
apiVersion: authentication.k8s.io/v1
kind: SelfSubjectReview
metadata: {name: a}
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
metadata: {}
spec: {user: a, uid: b, extra: {c: [d]}, nonResourceAttributes: {path: /healthz, verb: get}}
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {namespace: default}
spec:
  groups: [a]
  resourceAttributes:
    {namespace: default, verb: get, group: apps, version: v1, resource: a, subresource: b, name: c}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
spec:
  resourceAttributes:
    fieldSelector: {requirements: [{key: spec.nodeName, operator: In, values: [a]}]}
    labelSelector: {requirements: [{key: app, operator: NotIn, values: [a]}]}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
spec: {resourceAttributes: {fieldSelector: {rawSelector: a=b}, labelSelector: {rawSelector: a}}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
spec: {namespace: default}
