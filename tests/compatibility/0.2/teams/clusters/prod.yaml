apiVersion: krmfn.dev/v1alpha1
kind: ClusterSnapshot
spec:
  kubernetes: "1.32.3"
  nodes:
    count: 1
    allocatable:
      cpu: "16"
      memory: 64Gi
  unknown: []
  featureGates:
    APIListChunking: true
    APIResponseCompression: true
    APIServerIdentity: true
    APIServerTracing: true
    APIServingWithRoutine: false
    AdmissionWebhookMatchConditions: true
    AggregatedDiscoveryEndpoint: true
    AllAlpha: false
    AllBeta: false
    AllowDNSOnlyNodeCSR: false
    AllowInsecureKubeletCertificateSigningRequests: false
    AllowOverwriteTerminationGracePeriodSeconds: false
    AllowServiceLBStatusOnNonLB: false
    AllowUnsafeMalformedObjectDeletion: false
    AnonymousAuthConfigurableEndpoints: true
    AnyVolumeDataSource: true
    AppArmor: true
    AppArmorFields: true
    AuthorizeNodeWithSelectors: true
    AuthorizeWithSelectors: true
    BtreeWatchCache: true
    CBORServingAndStorage: false
    CPUManager: true
    CPUManagerPolicyAlphaOptions: false
    CPUManagerPolicyBetaOptions: true
    CPUManagerPolicyOptions: true
    CRDValidationRatcheting: true
    CSIMigrationPortworx: true
    CSIVolumeHealth: false
    ClientsAllowCBOR: false
    ClientsPreferCBOR: false
    CloudControllerManagerWebhook: false
    ClusterTrustBundle: false
    ClusterTrustBundleProjection: false
    ComponentFlagz: false
    ComponentSLIs: true
    ComponentStatusz: false
    ConcurrentWatchObjectDecode: false
    ConsistentListFromCache: true
    ContainerCheckpoint: true
    ContextualLogging: true
    CoordinatedLeaderElection: false
    CronJobsScheduledAnnotation: true
    CrossNamespaceVolumeDataSource: false
    CustomCPUCFSQuotaPeriod: false
    CustomResourceFieldSelectors: true
    DRAAdminAccess: false
    DRAResourceClaimDeviceStatus: false
    DevicePluginCDIDevices: true
    DisableAllocatorDualWrite: false
    DisableCloudProviders: true
    DisableKubeletCloudCredentialProviders: true
    DisableNodeKubeProxyVersion: false
    DynamicResourceAllocation: false
    EfficientWatchResumption: true
    ElasticIndexedJob: true
    EventedPLEG: false
    ExecProbeTimeout: true
    ExternalServiceAccountTokenSigner: false
    GracefulNodeShutdown: true
    GracefulNodeShutdownBasedOnPodPriority: true
    HPAScaleToZero: false
    HonorPVReclaimPolicy: true
    ImageMaximumGCAge: true
    ImageVolume: false
    InPlacePodVerticalScaling: false
    InPlacePodVerticalScalingAllocatedStatus: false
    InPlacePodVerticalScalingExclusiveCPUs: false
    InTreePluginPortworxUnregister: false
    InformerResourceVersion: false
    JobBackoffLimitPerIndex: true
    JobManagedBy: true
    JobPodFailurePolicy: true
    JobPodReplacementPolicy: true
    JobSuccessPolicy: true
    KMSv1: false
    KubeProxyDrainingTerminatingNodes: true
    KubeletCgroupDriverFromCRI: true
    KubeletCrashLoopBackOffMax: false
    KubeletFineGrainedAuthz: false
    KubeletInUserNamespace: false
    KubeletPodResourcesDynamicResources: false
    KubeletPodResourcesGet: false
    KubeletRegistrationGetOnExistsOnly: false
    KubeletSeparateDiskGC: true
    KubeletTracing: true
    LoadBalancerIPMode: true
    LocalStorageCapacityIsolationFSQuotaMonitoring: false
    LogarithmicScaleDown: true
    LoggingAlphaOptions: false
    LoggingBetaOptions: true
    MatchLabelKeysInPodAffinity: true
    MatchLabelKeysInPodTopologySpread: true
    MaxUnavailableStatefulSet: false
    MemoryManager: true
    MemoryQoS: false
    MultiCIDRServiceAllocator: false
    MutatingAdmissionPolicy: false
    NFTablesProxyMode: true
    NodeInclusionPolicyInPodTopologySpread: true
    NodeLogQuery: false
    NodeSwap: true
    OpenAPIEnums: true
    OrderedNamespaceDeletion: false
    PDBUnhealthyPodEvictionPolicy: true
    PersistentVolumeLastPhaseTransitionTime: true
    PodAndContainerStatsFromCRI: false
    PodDeletionCost: true
    PodDisruptionConditions: true
    PodIndexLabel: true
    PodLevelResources: false
    PodLifecycleSleepAction: true
    PodLifecycleSleepActionAllowZero: false
    PodLogsQuerySplitStreams: false
    PodReadyToStartContainersCondition: true
    PodSchedulingReadiness: true
    PortForwardWebsockets: true
    ProcMountType: false
    QOSReserved: false
    RecoverVolumeExpansionFailure: true
    RecursiveReadOnlyMounts: true
    RelaxedDNSSearchValidation: false
    RelaxedEnvironmentVariableValidation: true
    ReloadKubeletServerCertificateFile: true
    RemainingItemCount: true
    RemoteRequestHeaderUID: false
    ResilientWatchCacheInitialization: true
    ResourceHealthStatus: false
    RetryGenerateName: true
    RotateKubeletServerCertificate: true
    RuntimeClassInImageCriApi: false
    SELinuxChangePolicy: false
    SELinuxMount: false
    SELinuxMountReadWriteOncePod: true
    SchedulerAsyncPreemption: false
    SchedulerQueueingHints: true
    SeparateCacheWatchRPC: true
    SeparateTaintEvictionController: true
    ServiceAccountNodeAudienceRestriction: false
    ServiceAccountTokenJTI: true
    ServiceAccountTokenNodeBinding: true
    ServiceAccountTokenNodeBindingValidation: true
    ServiceAccountTokenPodNodeInfo: true
    ServiceTrafficDistribution: true
    SidecarContainers: true
    SizeMemoryBackedVolumes: true
    StatefulSetAutoDeletePVC: true
    StatefulSetStartOrdinal: true
    StorageNamespaceIndex: true
    StorageVersionAPI: false
    StorageVersionHash: true
    StorageVersionMigrator: false
    StrictCostEnforcementForVAP: true
    StrictCostEnforcementForWebhooks: true
    StructuredAuthenticationConfiguration: true
    StructuredAuthorizationConfiguration: true
    SupplementalGroupsPolicy: false
    SystemdWatchdog: true
    TopologyAwareHints: true
    TopologyManagerPolicyAlphaOptions: false
    TopologyManagerPolicyBetaOptions: true
    TopologyManagerPolicyOptions: true
    TranslateStreamCloseWebsocketRequests: true
    UnauthenticatedHTTP2DOSMitigation: true
    UnknownVersionInteroperabilityProxy: false
    UserNamespacesPodSecurityStandards: false
    UserNamespacesSupport: false
    VolumeAttributesClass: false
    VolumeCapacityPriority: false
    WatchBookmark: true
    WatchCacheInitializationPostStartHook: false
    WatchFromStorageWithoutResourceVersion: false
    WatchList: true
    WatchListClient: false
    WinDSR: false
    WinOverlay: true
    WindowsCPUAndMemoryAffinity: false
    WindowsGracefulNodeShutdown: false
    WindowsHostNetwork: true
  objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: most
        namespace: admin
      data:
        value: "3"
    - apiVersion: v1
      kind: LimitRange
      metadata:
        name: a
        namespace: shop
      spec:
        limits:
          - type: Container
            max:
              cpu: "1"
            default:
              cpu: "1"
            defaultRequest:
              cpu: "1"
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: admin
        labels:
          kubernetes.io/metadata.name: admin
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: default
        labels:
          kubernetes.io/metadata.name: default
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-node-lease
        labels:
          kubernetes.io/metadata.name: kube-node-lease
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-public
        labels:
          kubernetes.io/metadata.name: kube-public
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-system
        labels:
          kubernetes.io/metadata.name: kube-system
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: shop
        labels:
          kubernetes.io/metadata.name: shop
          pod-security.kubernetes.io/enforce: baseline
          stage: prod
      spec:
        finalizers:
          - kubernetes
    - apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: a
        namespace: shop
      spec:
        hard:
          services: "0"
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: default
        namespace: default
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: default
        namespace: shop
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: few
      spec:
        paramKind:
          apiVersion: v1
          kind: ConfigMap
        matchConstraints:
          namespaceSelector: {}
          objectSelector: {}
          resourceRules:
            - operations:
                - CREATE
                - UPDATE
              apiGroups:
                - "*"
              apiVersions:
                - "*"
              resources:
                - deployments
              scope: "*"
          matchPolicy: Equivalent
        validations:
          - expression: object.spec.replicas <= int(params.data.value)
        failurePolicy: Fail
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: few
      spec:
        policyName: few
        paramRef:
          name: most
          namespace: admin
          parameterNotFoundAction: Deny
        matchResources:
          namespaceSelector:
            matchLabels:
              stage: prod
          objectSelector: {}
          matchPolicy: Equivalent
        validationActions:
          - Deny
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: workbenchs.example.com
      spec:
        group: example.com
        names:
          plural: workbenchs
          singular: workbench
          kind: Workbench
          listKind: WorkbenchList
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      size:
                        type: integer
                        minimum: 1
    - apiVersion: node.k8s.io/v1
      kind: RuntimeClass
      metadata:
        name: runc
      handler: runc
    - apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata:
        name: high
      value: 9
      preemptionPolicy: PreemptLowerPriority
    - apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata:
        name: system-cluster-critical
      value: 2000000000
      preemptionPolicy: PreemptLowerPriority
    - apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata:
        name: system-node-critical
      value: 2000001000
      preemptionPolicy: PreemptLowerPriority
    - apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata:
        name: fixed
      provisioner: a.example/a
      reclaimPolicy: Delete
      volumeBindingMode: Immediate
  schema:
    defaults:
      admissionregistration.v1.AuditAnnotation: {key: "", valueExpression: ""}
      admissionregistration.v1.ExpressionWarning: {fieldRef: "", warning: ""}
      admissionregistration.v1.MatchCondition: {expression: "", name: ""}
      admissionregistration.v1.MutatingWebhook: {clientConfig: {}, name: ""}
      admissionregistration.v1.MutatingWebhookConfiguration: {metadata: {}}
      admissionregistration.v1.ServiceReference: {name: "", namespace: ""}
      admissionregistration.v1.ValidatingAdmissionPolicy: {metadata: {}, spec: {}, status: {}}
      admissionregistration.v1.ValidatingAdmissionPolicyBinding: {metadata: {}, spec: {}}
      admissionregistration.v1.ValidatingWebhook: {clientConfig: {}, name: ""}
      admissionregistration.v1.ValidatingWebhookConfiguration: {metadata: {}}
      admissionregistration.v1.Validation: {expression: ""}
      admissionregistration.v1.Variable: {expression: "", name: ""}
      apiextensions.v1.CustomResourceColumnDefinition: {jsonPath: "", name: "", type: ""}
      apiextensions.v1.CustomResourceConversion: {strategy: ""}
      apiextensions.v1.CustomResourceDefinition: {metadata: {}, spec: {}, status: {}}
      apiextensions.v1.CustomResourceDefinitionCondition: {status: "", type: ""}
      apiextensions.v1.CustomResourceDefinitionNames: {kind: "", plural: ""}
      apiextensions.v1.CustomResourceDefinitionSpec: {group: "", names: {}, scope: ""}
      apiextensions.v1.CustomResourceDefinitionStatus: {acceptedNames: {}}
      apiextensions.v1.CustomResourceDefinitionVersion: {name: "", served: false, storage: false}
      apiextensions.v1.CustomResourceSubresourceScale: {specReplicasPath: "", statusReplicasPath: ""}
      apiextensions.v1.SelectableField: {jsonPath: ""}
      apiextensions.v1.ServiceReference: {name: "", namespace: ""}
      apiextensions.v1.ValidationRule: {rule: ""}
      apiregistration.v1.APIService: {metadata: {}, spec: {}, status: {}}
      apiregistration.v1.APIServiceCondition: {status: "", type: ""}
      apiregistration.v1.APIServiceSpec: {groupPriorityMinimum: 0, versionPriority: 0}
      apps.v1.ControllerRevision: {metadata: {}, revision: 0}
      apps.v1.DaemonSet: {metadata: {}, spec: {}, status: {}}
      apps.v1.DaemonSetCondition: {status: "", type: ""}
      apps.v1.DaemonSetSpec: {template: {}, updateStrategy: {}}
      apps.v1.DaemonSetStatus: {currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
      apps.v1.Deployment: {metadata: {}, spec: {}, status: {}}
      apps.v1.DeploymentCondition: {status: "", type: ""}
      apps.v1.DeploymentSpec: {strategy: {}, template: {}}
      apps.v1.ReplicaSet: {metadata: {}, spec: {}, status: {}}
      apps.v1.ReplicaSetCondition: {status: "", type: ""}
      apps.v1.ReplicaSetSpec: {template: {}}
      apps.v1.ReplicaSetStatus: {replicas: 0}
      apps.v1.StatefulSet: {metadata: {}, spec: {}, status: {}}
      apps.v1.StatefulSetCondition: {status: "", type: ""}
      apps.v1.StatefulSetOrdinals: {start: 0}
      apps.v1.StatefulSetSpec: {serviceName: "", template: {}, updateStrategy: {}}
      apps.v1.StatefulSetStatus: {availableReplicas: 0, replicas: 0}
      authentication.v1.SelfSubjectReview: {metadata: {}, status: {}}
      authentication.v1.SelfSubjectReviewStatus: {userInfo: {}}
      authentication.v1.TokenReview: {metadata: {}, spec: {}, status: {}}
      authentication.v1.TokenReviewStatus: {user: {}}
      authorization.v1.LocalSubjectAccessReview: {metadata: {}, spec: {}, status: {}}
      authorization.v1.SelfSubjectAccessReview: {metadata: {}, spec: {}, status: {}}
      authorization.v1.SelfSubjectRulesReview: {metadata: {}, spec: {}, status: {}}
      authorization.v1.SubjectAccessReview: {metadata: {}, spec: {}, status: {}}
      authorization.v1.SubjectAccessReviewStatus: {allowed: false}
      authorization.v1.SubjectRulesReviewStatus: {incomplete: false}
      autoscaling.v1.CrossVersionObjectReference: {kind: "", name: ""}
      autoscaling.v1.HorizontalPodAutoscaler: {metadata: {}, spec: {}, status: {}}
      autoscaling.v1.HorizontalPodAutoscalerSpec: {maxReplicas: 0, scaleTargetRef: {}}
      autoscaling.v1.HorizontalPodAutoscalerStatus: {currentReplicas: 0, desiredReplicas: 0}
      autoscaling.v2.ContainerResourceMetricSource: {container: "", name: "", target: {}}
      autoscaling.v2.ContainerResourceMetricStatus: {container: "", current: {}, name: ""}
      autoscaling.v2.CrossVersionObjectReference: {kind: "", name: ""}
      autoscaling.v2.ExternalMetricSource: {metric: {}, target: {}}
      autoscaling.v2.ExternalMetricStatus: {current: {}, metric: {}}
      autoscaling.v2.HPAScalingPolicy: {periodSeconds: 0, type: "", value: 0}
      autoscaling.v2.HorizontalPodAutoscaler: {metadata: {}, spec: {}, status: {}}
      autoscaling.v2.HorizontalPodAutoscalerCondition: {status: "", type: ""}
      autoscaling.v2.HorizontalPodAutoscalerSpec: {maxReplicas: 0, scaleTargetRef: {}}
      autoscaling.v2.HorizontalPodAutoscalerStatus: {desiredReplicas: 0}
      autoscaling.v2.MetricIdentifier: {name: ""}
      autoscaling.v2.MetricSpec: {type: ""}
      autoscaling.v2.MetricStatus: {type: ""}
      autoscaling.v2.MetricTarget: {type: ""}
      autoscaling.v2.ObjectMetricSource: {describedObject: {}, metric: {}, target: {}}
      autoscaling.v2.ObjectMetricStatus: {current: {}, describedObject: {}, metric: {}}
      autoscaling.v2.PodsMetricSource: {metric: {}, target: {}}
      autoscaling.v2.PodsMetricStatus: {current: {}, metric: {}}
      autoscaling.v2.ResourceMetricSource: {name: "", target: {}}
      autoscaling.v2.ResourceMetricStatus: {current: {}, name: ""}
      batch.v1.CronJob: {metadata: {}, spec: {}, status: {}}
      batch.v1.CronJobSpec: {jobTemplate: {}, schedule: ""}
      batch.v1.Job: {metadata: {}, spec: {}, status: {}}
      batch.v1.JobCondition: {status: "", type: ""}
      batch.v1.JobSpec: {template: {}}
      batch.v1.JobTemplateSpec: {metadata: {}, spec: {}}
      batch.v1.PodFailurePolicyOnExitCodesRequirement: {operator: ""}
      batch.v1.PodFailurePolicyOnPodConditionsPattern: {status: "", type: ""}
      batch.v1.PodFailurePolicyRule: {action: ""}
      certificates.v1.CertificateSigningRequest: {metadata: {}, spec: {}, status: {}}
      certificates.v1.CertificateSigningRequestCondition: {status: "", type: ""}
      certificates.v1.CertificateSigningRequestSpec: {signerName: ""}
      coordination.v1.Lease: {metadata: {}, spec: {}}
      core.v1.AWSElasticBlockStoreVolumeSource: {volumeID: ""}
      core.v1.AppArmorProfile: {type: ""}
      core.v1.AttachedVolume: {devicePath: "", name: ""}
      core.v1.AzureDiskVolumeSource: {cachingMode: ReadWrite, diskName: "", diskURI: "", fsType: ext4, kind: Shared, readOnly: false}
      core.v1.AzureFilePersistentVolumeSource: {secretName: "", shareName: ""}
      core.v1.AzureFileVolumeSource: {secretName: "", shareName: ""}
      core.v1.Binding: {metadata: {}, target: {}}
      core.v1.CSIPersistentVolumeSource: {driver: "", volumeHandle: ""}
      core.v1.CSIVolumeSource: {driver: ""}
      core.v1.CinderPersistentVolumeSource: {volumeID: ""}
      core.v1.CinderVolumeSource: {volumeID: ""}
      core.v1.ClusterTrustBundleProjection: {path: ""}
      core.v1.ComponentCondition: {status: "", type: ""}
      core.v1.ComponentStatus: {metadata: {}}
      core.v1.ConfigMap: {metadata: {}}
      core.v1.ConfigMapEnvSource: {name: ""}
      core.v1.ConfigMapKeySelector: {key: "", name: ""}
      core.v1.ConfigMapNodeConfigSource: {kubeletConfigKey: "", name: "", namespace: ""}
      core.v1.ConfigMapProjection: {name: ""}
      core.v1.ConfigMapVolumeSource: {name: ""}
      core.v1.Container: {name: "", resources: {}}
      core.v1.ContainerPort: {containerPort: 0, protocol: TCP}
      core.v1.ContainerResizePolicy: {resourceName: "", restartPolicy: ""}
      core.v1.ContainerStateTerminated: {exitCode: 0}
      core.v1.ContainerStatus: {image: "", imageID: "", lastState: {}, name: "", ready: false, restartCount: 0, state: {}}
      core.v1.DaemonEndpoint: {Port: 0}
      core.v1.DownwardAPIVolumeFile: {path: ""}
      core.v1.EndpointAddress: {ip: ""}
      core.v1.EndpointPort: {port: 0}
      core.v1.Endpoints: {metadata: {}}
      core.v1.EnvVar: {name: ""}
      core.v1.EphemeralContainer: {name: "", resources: {}}
      core.v1.Event: {involvedObject: {}, metadata: {}, reportingComponent: "", reportingInstance: "", source: {}}
      core.v1.FlexPersistentVolumeSource: {driver: ""}
      core.v1.FlexVolumeSource: {driver: ""}
      core.v1.GCEPersistentDiskVolumeSource: {pdName: ""}
      core.v1.GRPCAction: {port: 0, service: ""}
      core.v1.GitRepoVolumeSource: {repository: ""}
      core.v1.GlusterfsPersistentVolumeSource: {endpoints: "", path: ""}
      core.v1.GlusterfsVolumeSource: {endpoints: "", path: ""}
      core.v1.HTTPHeader: {name: "", value: ""}
      core.v1.HostAlias: {ip: ""}
      core.v1.HostIP: {ip: ""}
      core.v1.HostPathVolumeSource: {path: ""}
      core.v1.ISCSIPersistentVolumeSource: {iqn: "", iscsiInterface: default, lun: 0, targetPortal: ""}
      core.v1.ISCSIVolumeSource: {iqn: "", iscsiInterface: default, lun: 0, targetPortal: ""}
      core.v1.KeyToPath: {key: "", path: ""}
      core.v1.LimitRange: {metadata: {}, spec: {}}
      core.v1.LimitRangeItem: {type: ""}
      core.v1.LinuxContainerUser: {gid: 0, uid: 0}
      core.v1.LocalObjectReference: {name: ""}
      core.v1.LocalVolumeSource: {path: ""}
      core.v1.ModifyVolumeStatus: {status: ""}
      core.v1.NFSVolumeSource: {path: "", server: ""}
      core.v1.Namespace: {metadata: {}, spec: {}, status: {}}
      core.v1.NamespaceCondition: {status: "", type: ""}
      core.v1.Node: {metadata: {}, spec: {}, status: {}}
      core.v1.NodeAddress: {address: "", type: ""}
      core.v1.NodeCondition: {status: "", type: ""}
      core.v1.NodeDaemonEndpoints: {kubeletEndpoint: {}}
      core.v1.NodeRuntimeHandler: {name: ""}
      core.v1.NodeSelectorRequirement: {key: "", operator: ""}
      core.v1.NodeStatus: {daemonEndpoints: {}, nodeInfo: {}}
      core.v1.NodeSystemInfo: {architecture: "", bootID: "", containerRuntimeVersion: "", kernelVersion: "", kubeProxyVersion: "", kubeletVersion: "", machineID: "", operatingSystem: "", osImage: "", systemUUID: ""}
      core.v1.ObjectFieldSelector: {fieldPath: ""}
      core.v1.PersistentVolume: {metadata: {}, spec: {}, status: {}}
      core.v1.PersistentVolumeClaim: {metadata: {}, spec: {}, status: {}}
      core.v1.PersistentVolumeClaimCondition: {status: "", type: ""}
      core.v1.PersistentVolumeClaimSpec: {resources: {}}
      core.v1.PersistentVolumeClaimTemplate: {metadata: {}, spec: {}}
      core.v1.PersistentVolumeClaimVolumeSource: {claimName: ""}
      core.v1.PhotonPersistentDiskVolumeSource: {pdID: ""}
      core.v1.Pod: {metadata: {}, spec: {}, status: {}}
      core.v1.PodAffinityTerm: {topologyKey: ""}
      core.v1.PodCondition: {status: "", type: ""}
      core.v1.PodIP: {ip: ""}
      core.v1.PodOS: {name: ""}
      core.v1.PodReadinessGate: {conditionType: ""}
      core.v1.PodResourceClaim: {name: ""}
      core.v1.PodResourceClaimStatus: {name: ""}
      core.v1.PodSchedulingGate: {name: ""}
      core.v1.PodTemplate: {metadata: {}, template: {}}
      core.v1.PodTemplateSpec: {metadata: {}, spec: {}}
      core.v1.PortStatus: {port: 0, protocol: ""}
      core.v1.PortworxVolumeSource: {volumeID: ""}
      core.v1.PreferredSchedulingTerm: {preference: {}, weight: 0}
      core.v1.QuobyteVolumeSource: {registry: "", volume: ""}
      core.v1.RBDPersistentVolumeSource: {image: "", keyring: /etc/ceph/keyring, pool: rbd, user: admin}
      core.v1.RBDVolumeSource: {image: "", keyring: /etc/ceph/keyring, pool: rbd, user: admin}
      core.v1.ReplicationController: {metadata: {}, spec: {}, status: {}}
      core.v1.ReplicationControllerCondition: {status: "", type: ""}
      core.v1.ReplicationControllerStatus: {replicas: 0}
      core.v1.ResourceClaim: {name: ""}
      core.v1.ResourceFieldSelector: {resource: ""}
      core.v1.ResourceHealth: {resourceID: ""}
      core.v1.ResourceQuota: {metadata: {}, spec: {}, status: {}}
      core.v1.ResourceStatus: {name: ""}
      core.v1.ScaleIOPersistentVolumeSource: {fsType: xfs, gateway: "", storageMode: ThinProvisioned, system: ""}
      core.v1.ScaleIOVolumeSource: {fsType: xfs, gateway: "", storageMode: ThinProvisioned, system: ""}
      core.v1.ScopedResourceSelectorRequirement: {operator: "", scopeName: ""}
      core.v1.SeccompProfile: {type: ""}
      core.v1.Secret: {metadata: {}}
      core.v1.SecretEnvSource: {name: ""}
      core.v1.SecretKeySelector: {key: "", name: ""}
      core.v1.SecretProjection: {name: ""}
      core.v1.Service: {metadata: {}, spec: {}, status: {}}
      core.v1.ServiceAccount: {metadata: {}}
      core.v1.ServiceAccountTokenProjection: {path: ""}
      core.v1.ServicePort: {port: 0, protocol: TCP}
      core.v1.ServiceStatus: {loadBalancer: {}}
      core.v1.SleepAction: {seconds: 0}
      core.v1.Sysctl: {name: "", value: ""}
      core.v1.Taint: {effect: "", key: ""}
      core.v1.TopologySelectorLabelRequirement: {key: ""}
      core.v1.TopologySpreadConstraint: {maxSkew: 0, topologyKey: "", whenUnsatisfiable: ""}
      core.v1.TypedLocalObjectReference: {kind: "", name: ""}
      core.v1.TypedObjectReference: {kind: "", name: ""}
      core.v1.Volume: {name: ""}
      core.v1.VolumeDevice: {devicePath: "", name: ""}
      core.v1.VolumeMount: {mountPath: "", name: ""}
      core.v1.VolumeMountStatus: {mountPath: "", name: ""}
      core.v1.VsphereVirtualDiskVolumeSource: {volumePath: ""}
      core.v1.WeightedPodAffinityTerm: {podAffinityTerm: {}, weight: 0}
      discovery.v1.Endpoint: {conditions: {}}
      discovery.v1.EndpointSlice: {addressType: "", metadata: {}}
      discovery.v1.ForZone: {name: ""}
      events.v1.Event: {deprecatedSource: {}, metadata: {}, regarding: {}}
      events.v1.EventSeries: {count: 0}
      flowcontrol.v1.FlowDistinguisherMethod: {type: ""}
      flowcontrol.v1.FlowSchema: {metadata: {}, spec: {}, status: {}}
      flowcontrol.v1.FlowSchemaSpec: {matchingPrecedence: 0, priorityLevelConfiguration: {}}
      flowcontrol.v1.GroupSubject: {name: ""}
      flowcontrol.v1.LimitResponse: {type: ""}
      flowcontrol.v1.LimitedPriorityLevelConfiguration: {limitResponse: {}}
      flowcontrol.v1.PriorityLevelConfiguration: {metadata: {}, spec: {}, status: {}}
      flowcontrol.v1.PriorityLevelConfigurationReference: {name: ""}
      flowcontrol.v1.PriorityLevelConfigurationSpec: {type: ""}
      flowcontrol.v1.QueuingConfiguration: {handSize: 0, queueLengthLimit: 0, queues: 0}
      flowcontrol.v1.ServiceAccountSubject: {name: "", namespace: ""}
      flowcontrol.v1.Subject: {kind: ""}
      flowcontrol.v1.UserSubject: {name: ""}
      meta.v1.Condition: {message: "", reason: "", status: "", type: ""}
      meta.v1.FieldSelectorRequirement: {key: "", operator: ""}
      meta.v1.LabelSelectorRequirement: {key: "", operator: ""}
      meta.v1.OwnerReference: {apiVersion: "", kind: "", name: "", uid: ""}
      networking.v1.HTTPIngressPath: {backend: {}}
      networking.v1.IPBlock: {cidr: ""}
      networking.v1.Ingress: {metadata: {}, spec: {}, status: {}}
      networking.v1.IngressClass: {metadata: {}, spec: {}}
      networking.v1.IngressClassParametersReference: {kind: "", name: ""}
      networking.v1.IngressPortStatus: {port: 0, protocol: ""}
      networking.v1.IngressServiceBackend: {name: "", port: {}}
      networking.v1.IngressStatus: {loadBalancer: {}}
      networking.v1.NetworkPolicy: {metadata: {}, spec: {}}
      networking.v1.NetworkPolicySpec: {podSelector: {}}
      node.v1.RuntimeClass: {handler: "", metadata: {}}
      policy.v1.PodDisruptionBudget: {metadata: {}, spec: {}, status: {}}
      policy.v1.PodDisruptionBudgetStatus: {currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0}
      rbac.v1.ClusterRole: {metadata: {}}
      rbac.v1.ClusterRoleBinding: {metadata: {}, roleRef: {}}
      rbac.v1.Role: {metadata: {}}
      rbac.v1.RoleBinding: {metadata: {}, roleRef: {}}
      rbac.v1.RoleRef: {apiGroup: "", kind: "", name: ""}
      rbac.v1.Subject: {kind: "", name: ""}
      scheduling.v1.PriorityClass: {metadata: {}, value: 0}
      storage.v1.CSIDriver: {metadata: {}, spec: {}}
      storage.v1.CSINode: {metadata: {}, spec: {}}
      storage.v1.CSINodeDriver: {name: "", nodeID: ""}
      storage.v1.CSIStorageCapacity: {metadata: {}, storageClassName: ""}
      storage.v1.StorageClass: {metadata: {}, provisioner: ""}
      storage.v1.TokenRequest: {audience: ""}
      storage.v1.VolumeAttachment: {metadata: {}, spec: {}, status: {}}
      storage.v1.VolumeAttachmentSpec: {attacher: "", nodeName: "", source: {}}
      storage.v1.VolumeAttachmentStatus: {attached: false}
    enums:
      admissionregistration.v1.MatchResources: {matchPolicy: [Equivalent, Exact]}
      admissionregistration.v1.MutatingWebhook: {failurePolicy: [Fail, Ignore], matchPolicy: [Equivalent, Exact], reinvocationPolicy: [IfNeeded, Never], sideEffects: [None, NoneOnDryRun, Some, Unknown]}
      admissionregistration.v1.NamedRuleWithOperations: {operations: ["*", CONNECT, CREATE, DELETE, UPDATE]}
      admissionregistration.v1.RuleWithOperations: {operations: ["*", CONNECT, CREATE, DELETE, UPDATE]}
      admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec: {validationActions: [Audit, Deny, Warn]}
      admissionregistration.v1.ValidatingAdmissionPolicySpec: {failurePolicy: [Fail, Ignore]}
      admissionregistration.v1.ValidatingWebhook: {failurePolicy: [Fail, Ignore], matchPolicy: [Equivalent, Exact], sideEffects: [None, NoneOnDryRun, Some, Unknown]}
      apiextensions.v1.ValidationRule: {reason: [FieldValueDuplicate, FieldValueForbidden, FieldValueInvalid, FieldValueRequired]}
      apps.v1.DaemonSetUpdateStrategy: {type: [OnDelete, RollingUpdate]}
      apps.v1.DeploymentStrategy: {type: [Recreate, RollingUpdate]}
      apps.v1.StatefulSetSpec: {podManagementPolicy: [OrderedReady, Parallel]}
      apps.v1.StatefulSetUpdateStrategy: {type: [OnDelete, RollingUpdate]}
      batch.v1.CronJobSpec: {concurrencyPolicy: [Allow, Forbid, Replace]}
      batch.v1.JobSpec: {completionMode: [Indexed, NonIndexed], podReplacementPolicy: [Failed, TerminatingOrFailed]}
      batch.v1.PodFailurePolicyOnExitCodesRequirement: {operator: [In, NotIn]}
      batch.v1.PodFailurePolicyRule: {action: [Count, FailIndex, FailJob, Ignore]}
      certificates.v1.CertificateSigningRequestSpec: {usages: [any, cert sign, client auth, code signing, content commitment, crl sign, data encipherment, decipher only, digital signature, email protection, encipher only, ipsec end system, ipsec tunnel, ipsec user, key agreement, key encipherment, microsoft sgc, netscape sgc, ocsp signing, s/mime, server auth, signing, timestamping]}
      core.v1.AppArmorProfile: {type: [Localhost, RuntimeDefault, Unconfined]}
      core.v1.AzureDiskVolumeSource: {cachingMode: [None, ReadOnly, ReadWrite], kind: [Dedicated, Managed, Shared]}
      core.v1.Container: {imagePullPolicy: [Always, IfNotPresent, Never], terminationMessagePolicy: [FallbackToLogsOnError, File]}
      core.v1.ContainerPort: {protocol: [SCTP, TCP, UDP]}
      core.v1.EndpointPort: {protocol: [SCTP, TCP, UDP]}
      core.v1.EphemeralContainer: {imagePullPolicy: [Always, IfNotPresent, Never], terminationMessagePolicy: [FallbackToLogsOnError, File]}
      core.v1.HTTPGetAction: {scheme: [HTTP, HTTPS]}
      core.v1.HostPathVolumeSource: {type: ["", BlockDevice, CharDevice, Directory, DirectoryOrCreate, File, FileOrCreate, Socket]}
      core.v1.ImageVolumeSource: {pullPolicy: [Always, IfNotPresent, Never]}
      core.v1.ModifyVolumeStatus: {status: [InProgress, Infeasible, Pending]}
      core.v1.NamespaceStatus: {phase: [Active, Terminating]}
      core.v1.NodeSelectorRequirement: {operator: [DoesNotExist, Exists, Gt, In, Lt, NotIn]}
      core.v1.NodeStatus: {phase: [Pending, Running, Terminated]}
      core.v1.PersistentVolumeClaimSpec: {accessModes: [ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod], volumeMode: [Block, Filesystem]}
      core.v1.PersistentVolumeClaimStatus: {accessModes: [ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod], phase: [Bound, Lost, Pending]}
      core.v1.PersistentVolumeSpec: {accessModes: [ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod], persistentVolumeReclaimPolicy: [Delete, Recycle, Retain], volumeMode: [Block, Filesystem]}
      core.v1.PersistentVolumeStatus: {phase: [Available, Bound, Failed, Pending, Released]}
      core.v1.PodSecurityContext: {fsGroupChangePolicy: [Always, OnRootMismatch], supplementalGroupsPolicy: [Merge, Strict]}
      core.v1.PodSpec: {dnsPolicy: [ClusterFirst, ClusterFirstWithHostNet, Default, None], preemptionPolicy: [Never, PreemptLowerPriority], restartPolicy: [Always, Never, OnFailure]}
      core.v1.PodStatus: {phase: [Failed, Pending, Running, Succeeded, Unknown], qosClass: [BestEffort, Burstable, Guaranteed]}
      core.v1.PortStatus: {protocol: [SCTP, TCP, UDP]}
      core.v1.ResourceQuotaSpec: {scopes: [BestEffort, CrossNamespacePodAffinity, NotBestEffort, NotTerminating, PriorityClass, Terminating]}
      core.v1.ScopedResourceSelectorRequirement: {operator: [DoesNotExist, Exists, In, NotIn], scopeName: [BestEffort, CrossNamespacePodAffinity, NotBestEffort, NotTerminating, PriorityClass, Terminating]}
      core.v1.SeccompProfile: {type: [Localhost, RuntimeDefault, Unconfined]}
      core.v1.SecurityContext: {procMount: [Default, Unmasked]}
      core.v1.ServicePort: {protocol: [SCTP, TCP, UDP]}
      core.v1.ServiceSpec: {externalTrafficPolicy: [Cluster, Local], internalTrafficPolicy: [Cluster, Local], ipFamilies: ["", IPv4, IPv6], ipFamilyPolicy: [PreferDualStack, RequireDualStack, SingleStack], sessionAffinity: [ClientIP, None], type: [ClusterIP, ExternalName, LoadBalancer, NodePort]}
      core.v1.Taint: {effect: [NoExecute, NoSchedule, PreferNoSchedule]}
      core.v1.Toleration: {effect: [NoExecute, NoSchedule, PreferNoSchedule], operator: [Equal, Exists]}
      core.v1.TopologySpreadConstraint: {nodeAffinityPolicy: [Honor, Ignore], nodeTaintsPolicy: [Honor, Ignore], whenUnsatisfiable: [DoNotSchedule, ScheduleAnyway]}
      core.v1.VolumeMount: {mountPropagation: [Bidirectional, HostToContainer, None]}
      discovery.v1.EndpointPort: {protocol: [SCTP, TCP, UDP]}
      discovery.v1.EndpointSlice: {addressType: [FQDN, IPv4, IPv6]}
      networking.v1.HTTPIngressPath: {pathType: [Exact, ImplementationSpecific, Prefix]}
      networking.v1.IngressPortStatus: {protocol: [SCTP, TCP, UDP]}
      networking.v1.NetworkPolicyPort: {protocol: [SCTP, TCP, UDP]}
      networking.v1.NetworkPolicySpec: {policyTypes: [Egress, Ingress]}
      policy.v1.PodDisruptionBudgetSpec: {unhealthyPodEvictionPolicy: [AlwaysAllow, IfHealthyBudget]}
      scheduling.v1.PriorityClass: {preemptionPolicy: [Never, PreemptLowerPriority]}
      storage.v1.StorageClass: {reclaimPolicy: [Delete, Recycle, Retain], volumeBindingMode: [Immediate, WaitForFirstConsumer]}
    kinds:
      admissionregistration.k8s.io/v1 MutatingWebhookConfiguration: {plural: mutatingwebhookconfigurations, namespaced: false, type: admissionregistration.v1.MutatingWebhookConfiguration}
      admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy: {plural: validatingadmissionpolicies, namespaced: false, type: admissionregistration.v1.ValidatingAdmissionPolicy}
      admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding: {plural: validatingadmissionpolicybindings, namespaced: false, type: admissionregistration.v1.ValidatingAdmissionPolicyBinding}
      admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration: {plural: validatingwebhookconfigurations, namespaced: false, type: admissionregistration.v1.ValidatingWebhookConfiguration}
      apiextensions.k8s.io/v1 CustomResourceDefinition: {plural: customresourcedefinitions, namespaced: false, type: apiextensions.v1.CustomResourceDefinition}
      apiregistration.k8s.io/v1 APIService: {plural: apiservices, namespaced: false, type: apiregistration.v1.APIService}
      apps/v1 ControllerRevision: {plural: controllerrevisions, namespaced: true, type: apps.v1.ControllerRevision}
      apps/v1 DaemonSet: {plural: daemonsets, namespaced: true, type: apps.v1.DaemonSet}
      apps/v1 Deployment: {plural: deployments, namespaced: true, type: apps.v1.Deployment}
      apps/v1 ReplicaSet: {plural: replicasets, namespaced: true, type: apps.v1.ReplicaSet}
      apps/v1 StatefulSet: {plural: statefulsets, namespaced: true, type: apps.v1.StatefulSet}
      authentication.k8s.io/v1 SelfSubjectReview: {plural: selfsubjectreviews, namespaced: false, type: authentication.v1.SelfSubjectReview}
      authentication.k8s.io/v1 TokenReview: {plural: tokenreviews, namespaced: false, type: authentication.v1.TokenReview}
      authorization.k8s.io/v1 LocalSubjectAccessReview: {plural: localsubjectaccessreviews, namespaced: true, type: authorization.v1.LocalSubjectAccessReview}
      authorization.k8s.io/v1 SelfSubjectAccessReview: {plural: selfsubjectaccessreviews, namespaced: false, type: authorization.v1.SelfSubjectAccessReview}
      authorization.k8s.io/v1 SelfSubjectRulesReview: {plural: selfsubjectrulesreviews, namespaced: false, type: authorization.v1.SelfSubjectRulesReview}
      authorization.k8s.io/v1 SubjectAccessReview: {plural: subjectaccessreviews, namespaced: false, type: authorization.v1.SubjectAccessReview}
      autoscaling/v1 HorizontalPodAutoscaler: {plural: horizontalpodautoscalers, namespaced: true, type: autoscaling.v1.HorizontalPodAutoscaler}
      autoscaling/v2 HorizontalPodAutoscaler: {plural: horizontalpodautoscalers, namespaced: true, type: autoscaling.v2.HorizontalPodAutoscaler}
      batch/v1 CronJob: {plural: cronjobs, namespaced: true, type: batch.v1.CronJob}
      batch/v1 Job: {plural: jobs, namespaced: true, type: batch.v1.Job}
      certificates.k8s.io/v1 CertificateSigningRequest: {plural: certificatesigningrequests, namespaced: false, type: certificates.v1.CertificateSigningRequest}
      coordination.k8s.io/v1 Lease: {plural: leases, namespaced: true, type: coordination.v1.Lease}
      discovery.k8s.io/v1 EndpointSlice: {plural: endpointslices, namespaced: true, type: discovery.v1.EndpointSlice}
      events.k8s.io/v1 Event: {plural: events, namespaced: true, type: events.v1.Event}
      flowcontrol.apiserver.k8s.io/v1 FlowSchema: {plural: flowschemas, namespaced: false, type: flowcontrol.v1.FlowSchema}
      flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration: {plural: prioritylevelconfigurations, namespaced: false, type: flowcontrol.v1.PriorityLevelConfiguration}
      networking.k8s.io/v1 Ingress: {plural: ingresses, namespaced: true, type: networking.v1.Ingress}
      networking.k8s.io/v1 IngressClass: {plural: ingressclasses, namespaced: false, type: networking.v1.IngressClass}
      networking.k8s.io/v1 NetworkPolicy: {plural: networkpolicies, namespaced: true, type: networking.v1.NetworkPolicy}
      node.k8s.io/v1 RuntimeClass: {plural: runtimeclasses, namespaced: false, type: node.v1.RuntimeClass}
      policy/v1 PodDisruptionBudget: {plural: poddisruptionbudgets, namespaced: true, type: policy.v1.PodDisruptionBudget}
      rbac.authorization.k8s.io/v1 ClusterRole: {plural: clusterroles, namespaced: false, type: rbac.v1.ClusterRole}
      rbac.authorization.k8s.io/v1 ClusterRoleBinding: {plural: clusterrolebindings, namespaced: false, type: rbac.v1.ClusterRoleBinding}
      rbac.authorization.k8s.io/v1 Role: {plural: roles, namespaced: true, type: rbac.v1.Role}
      rbac.authorization.k8s.io/v1 RoleBinding: {plural: rolebindings, namespaced: true, type: rbac.v1.RoleBinding}
      scheduling.k8s.io/v1 PriorityClass: {plural: priorityclasses, namespaced: false, type: scheduling.v1.PriorityClass}
      storage.k8s.io/v1 CSIDriver: {plural: csidrivers, namespaced: false, type: storage.v1.CSIDriver}
      storage.k8s.io/v1 CSINode: {plural: csinodes, namespaced: false, type: storage.v1.CSINode}
      storage.k8s.io/v1 CSIStorageCapacity: {plural: csistoragecapacities, namespaced: true, type: storage.v1.CSIStorageCapacity}
      storage.k8s.io/v1 StorageClass: {plural: storageclasses, namespaced: false, type: storage.v1.StorageClass}
      storage.k8s.io/v1 VolumeAttachment: {plural: volumeattachments, namespaced: false, type: storage.v1.VolumeAttachment}
      v1 Binding: {plural: bindings, namespaced: true, type: core.v1.Binding}
      v1 ComponentStatus: {plural: componentstatuses, namespaced: false, type: core.v1.ComponentStatus}
      v1 ConfigMap: {plural: configmaps, namespaced: true, type: core.v1.ConfigMap}
      v1 Endpoints: {plural: endpoints, namespaced: true, type: core.v1.Endpoints}
      v1 Event: {plural: events, namespaced: true, type: core.v1.Event}
      v1 LimitRange: {plural: limitranges, namespaced: true, type: core.v1.LimitRange}
      v1 Namespace: {plural: namespaces, namespaced: false, type: core.v1.Namespace}
      v1 Node: {plural: nodes, namespaced: false, type: core.v1.Node}
      v1 PersistentVolume: {plural: persistentvolumes, namespaced: false, type: core.v1.PersistentVolume}
      v1 PersistentVolumeClaim: {plural: persistentvolumeclaims, namespaced: true, type: core.v1.PersistentVolumeClaim}
      v1 Pod: {plural: pods, namespaced: true, type: core.v1.Pod}
      v1 PodTemplate: {plural: podtemplates, namespaced: true, type: core.v1.PodTemplate}
      v1 ReplicationController: {plural: replicationcontrollers, namespaced: true, type: core.v1.ReplicationController}
      v1 ResourceQuota: {plural: resourcequotas, namespaced: true, type: core.v1.ResourceQuota}
      v1 Secret: {plural: secrets, namespaced: true, type: core.v1.Secret}
      v1 Service: {plural: services, namespaced: true, type: core.v1.Service}
      v1 ServiceAccount: {plural: serviceaccounts, namespaced: true, type: core.v1.ServiceAccount}
    merges:
      admissionregistration.v1.MutatingWebhook: {matchConditions: [name]}
      admissionregistration.v1.MutatingWebhookConfiguration: {webhooks: [name]}
      admissionregistration.v1.ValidatingAdmissionPolicySpec: {matchConditions: [name], variables: [name]}
      admissionregistration.v1.ValidatingWebhook: {matchConditions: [name]}
      admissionregistration.v1.ValidatingWebhookConfiguration: {webhooks: [name]}
      apiextensions.v1.JSONSchemaProps: {x-kubernetes-validations: [rule]}
      apiregistration.v1.APIServiceStatus: {conditions: [type]}
      apps.v1.DaemonSetStatus: {conditions: [type]}
      apps.v1.DeploymentStatus: {conditions: [type]}
      apps.v1.ReplicaSetStatus: {conditions: [type]}
      apps.v1.StatefulSetStatus: {conditions: [type]}
      autoscaling.v2.HorizontalPodAutoscalerStatus: {conditions: [type]}
      batch.v1.JobStatus: {conditions: [type]}
      core.v1.ComponentStatus: {conditions: [type]}
      core.v1.Container: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
      core.v1.ContainerStatus: {allocatedResourcesStatus: [name], volumeMounts: [mountPath]}
      core.v1.EphemeralContainer: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
      core.v1.NamespaceStatus: {conditions: [type]}
      core.v1.NodeSpec: {podCIDRs: []}
      core.v1.NodeStatus: {addresses: [type], conditions: [type]}
      core.v1.PersistentVolumeClaimStatus: {conditions: [type]}
      core.v1.PodSpec: {containers: [name], ephemeralContainers: [name], hostAliases: [ip], imagePullSecrets: [name], initContainers: [name], resourceClaims: [name], schedulingGates: [name], topologySpreadConstraints: [topologyKey, whenUnsatisfiable], volumes: [name]}
      core.v1.PodStatus: {conditions: [type], hostIPs: [ip], podIPs: [ip], resourceClaimStatuses: [name]}
      core.v1.ReplicationControllerStatus: {conditions: [type]}
      core.v1.ServiceAccount: {secrets: [name]}
      core.v1.ServiceSpec: {ports: [port, protocol]}
      core.v1.ServiceStatus: {conditions: [type]}
      flowcontrol.v1.FlowSchemaStatus: {conditions: [type]}
      flowcontrol.v1.PriorityLevelConfigurationStatus: {conditions: [type]}
      meta.v1.ObjectMeta: {finalizers: [], ownerReferences: [uid]}
      policy.v1.PodDisruptionBudgetSpec: {selector: replace}
      policy.v1.PodDisruptionBudgetStatus: {conditions: [type]}
      storage.v1.CSINodeSpec: {drivers: [name]}
    required:
      admissionregistration.v1.AuditAnnotation: [key, valueExpression]
      admissionregistration.v1.ExpressionWarning: [fieldRef, warning]
      admissionregistration.v1.MatchCondition: [name, expression]
      admissionregistration.v1.MutatingWebhook: [name, clientConfig, sideEffects, admissionReviewVersions]
      admissionregistration.v1.ServiceReference: [namespace, name]
      admissionregistration.v1.ValidatingWebhook: [name, clientConfig, sideEffects, admissionReviewVersions]
      admissionregistration.v1.Validation: [expression]
      admissionregistration.v1.Variable: [name, expression]
      apiextensions.v1.CustomResourceColumnDefinition: [name, type, jsonPath]
      apiextensions.v1.CustomResourceConversion: [strategy]
      apiextensions.v1.CustomResourceDefinition: [spec]
      apiextensions.v1.CustomResourceDefinitionCondition: [type, status]
      apiextensions.v1.CustomResourceDefinitionNames: [plural, kind]
      apiextensions.v1.CustomResourceDefinitionSpec: [group, names, scope, versions]
      apiextensions.v1.CustomResourceDefinitionVersion: [name, served, storage]
      apiextensions.v1.CustomResourceSubresourceScale: [specReplicasPath, statusReplicasPath]
      apiextensions.v1.SelectableField: [jsonPath]
      apiextensions.v1.ServiceReference: [namespace, name]
      apiextensions.v1.ValidationRule: [rule]
      apiextensions.v1.WebhookConversion: [conversionReviewVersions]
      apiregistration.v1.APIServiceCondition: [type, status]
      apiregistration.v1.APIServiceSpec: [groupPriorityMinimum, versionPriority]
      apps.v1.ControllerRevision: [revision]
      apps.v1.DaemonSetCondition: [type, status]
      apps.v1.DaemonSetSpec: [selector, template]
      apps.v1.DaemonSetStatus: [currentNumberScheduled, numberMisscheduled, desiredNumberScheduled, numberReady]
      apps.v1.DeploymentCondition: [type, status]
      apps.v1.DeploymentSpec: [selector, template]
      apps.v1.ReplicaSetCondition: [type, status]
      apps.v1.ReplicaSetSpec: [selector]
      apps.v1.ReplicaSetStatus: [replicas]
      apps.v1.StatefulSetCondition: [type, status]
      apps.v1.StatefulSetSpec: [selector, template, serviceName]
      apps.v1.StatefulSetStatus: [replicas]
      authentication.v1.TokenReview: [spec]
      authorization.v1.LocalSubjectAccessReview: [spec]
      authorization.v1.NonResourceRule: [verbs]
      authorization.v1.ResourceRule: [verbs]
      authorization.v1.SelfSubjectAccessReview: [spec]
      authorization.v1.SelfSubjectRulesReview: [spec]
      authorization.v1.SubjectAccessReview: [spec]
      authorization.v1.SubjectAccessReviewStatus: [allowed]
      authorization.v1.SubjectRulesReviewStatus: [resourceRules, nonResourceRules, incomplete]
      autoscaling.v1.CrossVersionObjectReference: [kind, name]
      autoscaling.v1.HorizontalPodAutoscalerSpec: [scaleTargetRef, maxReplicas]
      autoscaling.v1.HorizontalPodAutoscalerStatus: [currentReplicas, desiredReplicas]
      autoscaling.v2.ContainerResourceMetricSource: [name, target, container]
      autoscaling.v2.ContainerResourceMetricStatus: [name, current, container]
      autoscaling.v2.CrossVersionObjectReference: [kind, name]
      autoscaling.v2.ExternalMetricSource: [metric, target]
      autoscaling.v2.ExternalMetricStatus: [metric, current]
      autoscaling.v2.HPAScalingPolicy: [type, value, periodSeconds]
      autoscaling.v2.HorizontalPodAutoscalerCondition: [type, status]
      autoscaling.v2.HorizontalPodAutoscalerSpec: [scaleTargetRef, maxReplicas]
      autoscaling.v2.HorizontalPodAutoscalerStatus: [desiredReplicas]
      autoscaling.v2.MetricIdentifier: [name]
      autoscaling.v2.MetricSpec: [type]
      autoscaling.v2.MetricStatus: [type]
      autoscaling.v2.MetricTarget: [type]
      autoscaling.v2.ObjectMetricSource: [describedObject, target, metric]
      autoscaling.v2.ObjectMetricStatus: [metric, current, describedObject]
      autoscaling.v2.PodsMetricSource: [metric, target]
      autoscaling.v2.PodsMetricStatus: [metric, current]
      autoscaling.v2.ResourceMetricSource: [name, target]
      autoscaling.v2.ResourceMetricStatus: [name, current]
      batch.v1.CronJobSpec: [schedule, jobTemplate]
      batch.v1.JobCondition: [type, status]
      batch.v1.JobSpec: [template]
      batch.v1.PodFailurePolicy: [rules]
      batch.v1.PodFailurePolicyOnExitCodesRequirement: [operator, values]
      batch.v1.PodFailurePolicyOnPodConditionsPattern: [type, status]
      batch.v1.PodFailurePolicyRule: [action]
      batch.v1.SuccessPolicy: [rules]
      certificates.v1.CertificateSigningRequest: [spec]
      certificates.v1.CertificateSigningRequestCondition: [type, status]
      certificates.v1.CertificateSigningRequestSpec: [request, signerName]
      core.v1.AWSElasticBlockStoreVolumeSource: [volumeID]
      core.v1.AppArmorProfile: [type]
      core.v1.AttachedVolume: [name, devicePath]
      core.v1.AzureDiskVolumeSource: [diskName, diskURI]
      core.v1.AzureFilePersistentVolumeSource: [secretName, shareName]
      core.v1.AzureFileVolumeSource: [secretName, shareName]
      core.v1.Binding: [target]
      core.v1.CSIPersistentVolumeSource: [driver, volumeHandle]
      core.v1.CSIVolumeSource: [driver]
      core.v1.CephFSPersistentVolumeSource: [monitors]
      core.v1.CephFSVolumeSource: [monitors]
      core.v1.CinderPersistentVolumeSource: [volumeID]
      core.v1.CinderVolumeSource: [volumeID]
      core.v1.ClusterTrustBundleProjection: [path]
      core.v1.ComponentCondition: [type, status]
      core.v1.ConfigMapKeySelector: [key]
      core.v1.ConfigMapNodeConfigSource: [namespace, name, kubeletConfigKey]
      core.v1.Container: [name]
      core.v1.ContainerPort: [containerPort]
      core.v1.ContainerResizePolicy: [resourceName, restartPolicy]
      core.v1.ContainerStateTerminated: [exitCode]
      core.v1.ContainerStatus: [name, ready, restartCount, image, imageID]
      core.v1.DaemonEndpoint: [Port]
      core.v1.DownwardAPIVolumeFile: [path]
      core.v1.EndpointAddress: [ip]
      core.v1.EndpointPort: [port]
      core.v1.EnvVar: [name]
      core.v1.EphemeralContainer: [name]
      core.v1.Event: [metadata, involvedObject]
      core.v1.FlexPersistentVolumeSource: [driver]
      core.v1.FlexVolumeSource: [driver]
      core.v1.GCEPersistentDiskVolumeSource: [pdName]
      core.v1.GRPCAction: [port]
      core.v1.GitRepoVolumeSource: [repository]
      core.v1.GlusterfsPersistentVolumeSource: [endpoints, path]
      core.v1.GlusterfsVolumeSource: [endpoints, path]
      core.v1.HTTPGetAction: [port]
      core.v1.HTTPHeader: [name, value]
      core.v1.HostAlias: [ip]
      core.v1.HostIP: [ip]
      core.v1.HostPathVolumeSource: [path]
      core.v1.ISCSIPersistentVolumeSource: [targetPortal, iqn, lun]
      core.v1.ISCSIVolumeSource: [targetPortal, iqn, lun]
      core.v1.KeyToPath: [key, path]
      core.v1.LimitRangeItem: [type]
      core.v1.LimitRangeSpec: [limits]
      core.v1.LinuxContainerUser: [uid, gid]
      core.v1.LocalVolumeSource: [path]
      core.v1.ModifyVolumeStatus: [status]
      core.v1.NFSVolumeSource: [server, path]
      core.v1.NamespaceCondition: [type, status]
      core.v1.NodeAddress: [type, address]
      core.v1.NodeCondition: [type, status]
      core.v1.NodeSelector: [nodeSelectorTerms]
      core.v1.NodeSelectorRequirement: [key, operator]
      core.v1.NodeSystemInfo: [machineID, systemUUID, bootID, kernelVersion, osImage, containerRuntimeVersion, kubeletVersion, kubeProxyVersion, operatingSystem, architecture]
      core.v1.ObjectFieldSelector: [fieldPath]
      core.v1.PersistentVolumeClaimCondition: [type, status]
      core.v1.PersistentVolumeClaimTemplate: [spec]
      core.v1.PersistentVolumeClaimVolumeSource: [claimName]
      core.v1.PhotonPersistentDiskVolumeSource: [pdID]
      core.v1.PodAffinityTerm: [topologyKey]
      core.v1.PodCondition: [type, status]
      core.v1.PodIP: [ip]
      core.v1.PodOS: [name]
      core.v1.PodReadinessGate: [conditionType]
      core.v1.PodResourceClaim: [name]
      core.v1.PodResourceClaimStatus: [name]
      core.v1.PodSchedulingGate: [name]
      core.v1.PodSpec: [containers]
      core.v1.PortStatus: [port, protocol]
      core.v1.PortworxVolumeSource: [volumeID]
      core.v1.PreferredSchedulingTerm: [weight, preference]
      core.v1.QuobyteVolumeSource: [registry, volume]
      core.v1.RBDPersistentVolumeSource: [monitors, image]
      core.v1.RBDVolumeSource: [monitors, image]
      core.v1.ReplicationControllerCondition: [type, status]
      core.v1.ReplicationControllerStatus: [replicas]
      core.v1.ResourceClaim: [name]
      core.v1.ResourceFieldSelector: [resource]
      core.v1.ResourceHealth: [resourceID]
      core.v1.ResourceStatus: [name]
      core.v1.ScaleIOPersistentVolumeSource: [gateway, system, secretRef]
      core.v1.ScaleIOVolumeSource: [gateway, system, secretRef]
      core.v1.ScopedResourceSelectorRequirement: [scopeName, operator]
      core.v1.SeccompProfile: [type]
      core.v1.SecretKeySelector: [key]
      core.v1.ServiceAccountTokenProjection: [path]
      core.v1.ServicePort: [port]
      core.v1.SleepAction: [seconds]
      core.v1.Sysctl: [name, value]
      core.v1.TCPSocketAction: [port]
      core.v1.Taint: [key, effect]
      core.v1.TopologySelectorLabelRequirement: [key, values]
      core.v1.TopologySpreadConstraint: [maxSkew, topologyKey, whenUnsatisfiable]
      core.v1.TypedLocalObjectReference: [kind, name]
      core.v1.TypedObjectReference: [kind, name]
      core.v1.Volume: [name]
      core.v1.VolumeDevice: [name, devicePath]
      core.v1.VolumeMount: [name, mountPath]
      core.v1.VolumeMountStatus: [name, mountPath]
      core.v1.VsphereVirtualDiskVolumeSource: [volumePath]
      core.v1.WeightedPodAffinityTerm: [weight, podAffinityTerm]
      discovery.v1.Endpoint: [addresses]
      discovery.v1.EndpointSlice: [addressType, endpoints]
      discovery.v1.ForZone: [name]
      events.v1.Event: [eventTime]
      events.v1.EventSeries: [count, lastObservedTime]
      flowcontrol.v1.FlowDistinguisherMethod: [type]
      flowcontrol.v1.FlowSchemaSpec: [priorityLevelConfiguration]
      flowcontrol.v1.GroupSubject: [name]
      flowcontrol.v1.LimitResponse: [type]
      flowcontrol.v1.NonResourcePolicyRule: [verbs, nonResourceURLs]
      flowcontrol.v1.PolicyRulesWithSubjects: [subjects]
      flowcontrol.v1.PriorityLevelConfigurationReference: [name]
      flowcontrol.v1.PriorityLevelConfigurationSpec: [type]
      flowcontrol.v1.ResourcePolicyRule: [verbs, apiGroups, resources]
      flowcontrol.v1.ServiceAccountSubject: [namespace, name]
      flowcontrol.v1.Subject: [kind]
      flowcontrol.v1.UserSubject: [name]
      meta.v1.Condition: [type, status, lastTransitionTime, reason, message]
      meta.v1.FieldSelectorRequirement: [key, operator]
      meta.v1.LabelSelectorRequirement: [key, operator]
      meta.v1.OwnerReference: [apiVersion, kind, name, uid]
      networking.v1.HTTPIngressPath: [pathType, backend]
      networking.v1.HTTPIngressRuleValue: [paths]
      networking.v1.IPBlock: [cidr]
      networking.v1.IngressClassParametersReference: [kind, name]
      networking.v1.IngressPortStatus: [port, protocol]
      networking.v1.IngressServiceBackend: [name]
      networking.v1.NetworkPolicySpec: [podSelector]
      node.v1.RuntimeClass: [handler]
      policy.v1.PodDisruptionBudgetStatus: [disruptionsAllowed, currentHealthy, desiredHealthy, expectedPods]
      rbac.v1.ClusterRoleBinding: [roleRef]
      rbac.v1.PolicyRule: [verbs]
      rbac.v1.RoleBinding: [roleRef]
      rbac.v1.RoleRef: [apiGroup, kind, name]
      rbac.v1.Subject: [kind, name]
      scheduling.v1.PriorityClass: [value]
      storage.v1.CSIDriver: [spec]
      storage.v1.CSINode: [spec]
      storage.v1.CSINodeDriver: [name, nodeID]
      storage.v1.CSINodeSpec: [drivers]
      storage.v1.CSIStorageCapacity: [storageClassName]
      storage.v1.StorageClass: [provisioner]
      storage.v1.TokenRequest: [audience]
      storage.v1.VolumeAttachment: [spec]
      storage.v1.VolumeAttachmentSpec: [attacher, source, nodeName]
      storage.v1.VolumeAttachmentStatus: [attached]
    retains:
      apps.v1.DeploymentSpec: [strategy]
      core.v1.PodSpec: [resourceClaims, volumes]
      core.v1.PodStatus: [resourceClaimStatuses]
    topology:
      admissionregistration.v1.MatchResources: {namespaceSelector: atomic, objectSelector: atomic}
      admissionregistration.v1.MutatingWebhook: {matchConditions: [name], namespaceSelector: atomic, objectSelector: atomic}
      admissionregistration.v1.MutatingWebhookConfiguration: {webhooks: [name]}
      admissionregistration.v1.ParamRef: {selector: atomic}
      admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec: {matchResources: atomic, paramRef: atomic, validationActions: []}
      admissionregistration.v1.ValidatingAdmissionPolicySpec: {matchConditions: [name], matchConstraints: atomic, paramKind: atomic, variables: [name]}
      admissionregistration.v1.ValidatingAdmissionPolicyStatus: {conditions: [type]}
      admissionregistration.v1.ValidatingWebhook: {matchConditions: [name], namespaceSelector: atomic, objectSelector: atomic}
      admissionregistration.v1.ValidatingWebhookConfiguration: {webhooks: [name]}
      apiextensions.v1.CustomResourceDefinitionStatus: {conditions: [type]}
      apiextensions.v1.JSONSchemaProps: {x-kubernetes-validations: [rule]}
      apiregistration.v1.APIServiceStatus: {conditions: [type]}
      apps.v1.DaemonSetSpec: {selector: atomic}
      apps.v1.DaemonSetStatus: {conditions: [type]}
      apps.v1.DeploymentSpec: {selector: atomic}
      apps.v1.DeploymentStatus: {conditions: [type]}
      apps.v1.ReplicaSetSpec: {selector: atomic}
      apps.v1.ReplicaSetStatus: {conditions: [type]}
      apps.v1.StatefulSetSpec: {selector: atomic}
      apps.v1.StatefulSetStatus: {conditions: [type]}
      autoscaling.v1.HorizontalPodAutoscalerSpec: {scaleTargetRef: atomic}
      autoscaling.v2.HorizontalPodAutoscalerStatus: {conditions: [type]}
      autoscaling.v2.MetricIdentifier: {selector: atomic}
      batch.v1.JobSpec: {selector: atomic}
      batch.v1.PodFailurePolicyOnExitCodesRequirement: {values: []}
      batch.v1.UncountedTerminatedPods: {failed: [], succeeded: []}
      certificates.v1.CertificateSigningRequestStatus: {conditions: [type]}
      core.v1.Binding: {target: atomic}
      core.v1.CSIPersistentVolumeSource: {controllerExpandSecretRef: atomic, controllerPublishSecretRef: atomic, nodeExpandSecretRef: atomic, nodePublishSecretRef: atomic, nodeStageSecretRef: atomic}
      core.v1.CSIVolumeSource: {nodePublishSecretRef: atomic}
      core.v1.CephFSPersistentVolumeSource: {secretRef: atomic}
      core.v1.CephFSVolumeSource: {secretRef: atomic}
      core.v1.CinderPersistentVolumeSource: {secretRef: atomic}
      core.v1.CinderVolumeSource: {secretRef: atomic}
      core.v1.ClusterTrustBundleProjection: {labelSelector: atomic}
      core.v1.ComponentStatus: {conditions: [type]}
      core.v1.Container: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
      core.v1.ContainerStatus: {allocatedResourcesStatus: [name], volumeMounts: [mountPath]}
      core.v1.DownwardAPIVolumeFile: {fieldRef: atomic, resourceFieldRef: atomic}
      core.v1.EndpointAddress: {targetRef: atomic}
      core.v1.EnvVarSource: {configMapKeyRef: atomic, fieldRef: atomic, resourceFieldRef: atomic, secretKeyRef: atomic}
      core.v1.EphemeralContainer: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
      core.v1.Event: {involvedObject: atomic, related: atomic}
      core.v1.FlexPersistentVolumeSource: {secretRef: atomic}
      core.v1.FlexVolumeSource: {secretRef: atomic}
      core.v1.ISCSIPersistentVolumeSource: {secretRef: atomic}
      core.v1.ISCSIVolumeSource: {secretRef: atomic}
      core.v1.NamespaceStatus: {conditions: [type]}
      core.v1.NodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: atomic}
      core.v1.NodeSpec: {podCIDRs: []}
      core.v1.NodeStatus: {addresses: [type], conditions: [type]}
      core.v1.PersistentVolumeClaimSpec: {dataSource: atomic, selector: atomic}
      core.v1.PersistentVolumeClaimStatus: {conditions: [type]}
      core.v1.PodAffinityTerm: {labelSelector: atomic, namespaceSelector: atomic}
      core.v1.PodSpec: {containers: [name], ephemeralContainers: [name], hostAliases: [ip], imagePullSecrets: [name], initContainers: [name], nodeSelector: atomic, resourceClaims: [name], schedulingGates: [name], topologySpreadConstraints: [topologyKey, whenUnsatisfiable], volumes: [name]}
      core.v1.PodStatus: {conditions: [type], podIPs: [ip], resourceClaimStatuses: [name]}
      core.v1.PreferredSchedulingTerm: {preference: atomic}
      core.v1.RBDPersistentVolumeSource: {secretRef: atomic}
      core.v1.RBDVolumeSource: {secretRef: atomic}
      core.v1.ReplicationControllerSpec: {selector: atomic}
      core.v1.ReplicationControllerStatus: {conditions: [type]}
      core.v1.ResourceQuotaSpec: {scopeSelector: atomic}
      core.v1.ResourceRequirements: {claims: [name]}
      core.v1.ResourceStatus: {resources: [resourceID]}
      core.v1.ScaleIOPersistentVolumeSource: {secretRef: atomic}
      core.v1.ScaleIOVolumeSource: {secretRef: atomic}
      core.v1.ServiceAccount: {secrets: [name]}
      core.v1.ServiceSpec: {ports: [port, protocol], selector: atomic}
      core.v1.ServiceStatus: {conditions: [type]}
      core.v1.StorageOSPersistentVolumeSource: {secretRef: atomic}
      core.v1.StorageOSVolumeSource: {secretRef: atomic}
      core.v1.TopologySpreadConstraint: {labelSelector: atomic}
      core.v1.VolumeNodeAffinity: {required: atomic}
      discovery.v1.Endpoint: {addresses: [], targetRef: atomic}
      events.v1.Event: {regarding: atomic, related: atomic}
      flowcontrol.v1.FlowSchemaStatus: {conditions: [type]}
      flowcontrol.v1.NonResourcePolicyRule: {nonResourceURLs: [], verbs: []}
      flowcontrol.v1.PriorityLevelConfigurationStatus: {conditions: [type]}
      flowcontrol.v1.ResourcePolicyRule: {apiGroups: [], namespaces: [], resources: [], verbs: []}
      meta.v1.ObjectMeta: {finalizers: [], ownerReferences: [uid]}
      networking.v1.IngressBackend: {resource: atomic}
      networking.v1.IngressServiceBackend: {port: atomic}
      networking.v1.NetworkPolicyPeer: {namespaceSelector: atomic, podSelector: atomic}
      networking.v1.NetworkPolicySpec: {podSelector: atomic}
      node.v1.Scheduling: {nodeSelector: atomic}
      policy.v1.PodDisruptionBudgetSpec: {selector: atomic}
      policy.v1.PodDisruptionBudgetStatus: {conditions: [type]}
      rbac.v1.ClusterRoleBinding: {roleRef: atomic}
      rbac.v1.RoleBinding: {roleRef: atomic}
      storage.v1.CSIDriverSpec: {volumeLifecycleModes: []}
      storage.v1.CSINodeSpec: {drivers: [name]}
      storage.v1.CSIStorageCapacity: {nodeTopology: atomic}
    types:
      admissionregistration.v1.AuditAnnotation: {key: string, valueExpression: string}
      admissionregistration.v1.ExpressionWarning: {fieldRef: string, warning: string}
      admissionregistration.v1.MatchCondition: {expression: string, name: string}
      admissionregistration.v1.MatchResources: {excludeResourceRules: "[]admissionregistration.v1.NamedRuleWithOperations", matchPolicy: string, namespaceSelector: meta.v1.LabelSelector, objectSelector: meta.v1.LabelSelector, resourceRules: "[]admissionregistration.v1.NamedRuleWithOperations"}
      admissionregistration.v1.MutatingWebhook: {admissionReviewVersions: "[]string", clientConfig: admissionregistration.v1.WebhookClientConfig, failurePolicy: string, matchConditions: "[]admissionregistration.v1.MatchCondition", matchPolicy: string, name: string, namespaceSelector: meta.v1.LabelSelector, objectSelector: meta.v1.LabelSelector, reinvocationPolicy: string, rules: "[]admissionregistration.v1.RuleWithOperations", sideEffects: string, timeoutSeconds: int32}
      admissionregistration.v1.MutatingWebhookConfiguration: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, webhooks: "[]admissionregistration.v1.MutatingWebhook"}
      admissionregistration.v1.NamedRuleWithOperations: {apiGroups: "[]string", apiVersions: "[]string", operations: "[]string", resourceNames: "[]string", resources: "[]string", scope: string}
      admissionregistration.v1.ParamKind: {apiVersion: string, kind: string}
      admissionregistration.v1.ParamRef: {name: string, namespace: string, parameterNotFoundAction: string, selector: meta.v1.LabelSelector}
      admissionregistration.v1.RuleWithOperations: {apiGroups: "[]string", apiVersions: "[]string", operations: "[]string", resources: "[]string", scope: string}
      admissionregistration.v1.ServiceReference: {name: string, namespace: string, path: string, port: int32}
      admissionregistration.v1.TypeChecking: {expressionWarnings: "[]admissionregistration.v1.ExpressionWarning"}
      admissionregistration.v1.ValidatingAdmissionPolicy: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: admissionregistration.v1.ValidatingAdmissionPolicySpec, status: admissionregistration.v1.ValidatingAdmissionPolicyStatus}
      admissionregistration.v1.ValidatingAdmissionPolicyBinding: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec}
      admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec: {matchResources: admissionregistration.v1.MatchResources, paramRef: admissionregistration.v1.ParamRef, policyName: string, validationActions: "[]string"}
      admissionregistration.v1.ValidatingAdmissionPolicySpec: {auditAnnotations: "[]admissionregistration.v1.AuditAnnotation", failurePolicy: string, matchConditions: "[]admissionregistration.v1.MatchCondition", matchConstraints: admissionregistration.v1.MatchResources, paramKind: admissionregistration.v1.ParamKind, validations: "[]admissionregistration.v1.Validation", variables: "[]admissionregistration.v1.Variable"}
      admissionregistration.v1.ValidatingAdmissionPolicyStatus: {conditions: "[]meta.v1.Condition", observedGeneration: int64, typeChecking: admissionregistration.v1.TypeChecking}
      admissionregistration.v1.ValidatingWebhook: {admissionReviewVersions: "[]string", clientConfig: admissionregistration.v1.WebhookClientConfig, failurePolicy: string, matchConditions: "[]admissionregistration.v1.MatchCondition", matchPolicy: string, name: string, namespaceSelector: meta.v1.LabelSelector, objectSelector: meta.v1.LabelSelector, rules: "[]admissionregistration.v1.RuleWithOperations", sideEffects: string, timeoutSeconds: int32}
      admissionregistration.v1.ValidatingWebhookConfiguration: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, webhooks: "[]admissionregistration.v1.ValidatingWebhook"}
      admissionregistration.v1.Validation: {expression: string, message: string, messageExpression: string, reason: string}
      admissionregistration.v1.Variable: {expression: string, name: string}
      admissionregistration.v1.WebhookClientConfig: {caBundle: base64, service: admissionregistration.v1.ServiceReference, url: string}
      apiextensions.v1.CustomResourceColumnDefinition: {description: string, format: string, jsonPath: string, name: string, priority: int32, type: string}
      apiextensions.v1.CustomResourceConversion: {strategy: string, webhook: apiextensions.v1.WebhookConversion}
      apiextensions.v1.CustomResourceDefinition: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apiextensions.v1.CustomResourceDefinitionSpec, status: apiextensions.v1.CustomResourceDefinitionStatus}
      apiextensions.v1.CustomResourceDefinitionCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      apiextensions.v1.CustomResourceDefinitionNames: {categories: "[]string", kind: string, listKind: string, plural: string, shortNames: "[]string", singular: string}
      apiextensions.v1.CustomResourceDefinitionSpec: {conversion: apiextensions.v1.CustomResourceConversion, group: string, names: apiextensions.v1.CustomResourceDefinitionNames, preserveUnknownFields: boolean, scope: string, versions: "[]apiextensions.v1.CustomResourceDefinitionVersion"}
      apiextensions.v1.CustomResourceDefinitionStatus: {acceptedNames: apiextensions.v1.CustomResourceDefinitionNames, conditions: "[]apiextensions.v1.CustomResourceDefinitionCondition", storedVersions: "[]string"}
      apiextensions.v1.CustomResourceDefinitionVersion: {additionalPrinterColumns: "[]apiextensions.v1.CustomResourceColumnDefinition", deprecated: boolean, deprecationWarning: string, name: string, schema: apiextensions.v1.CustomResourceValidation, selectableFields: "[]apiextensions.v1.SelectableField", served: boolean, storage: boolean, subresources: apiextensions.v1.CustomResourceSubresources}
      apiextensions.v1.CustomResourceSubresourceScale: {labelSelectorPath: string, specReplicasPath: string, statusReplicasPath: string}
      apiextensions.v1.CustomResourceSubresourceStatus: {}
      apiextensions.v1.CustomResourceSubresources: {scale: apiextensions.v1.CustomResourceSubresourceScale, status: apiextensions.v1.CustomResourceSubresourceStatus}
      apiextensions.v1.CustomResourceValidation: {openAPIV3Schema: apiextensions.v1.JSONSchemaProps}
      apiextensions.v1.ExternalDocumentation: {description: string, url: string}
      apiextensions.v1.JSONSchemaProps: {$ref: string, $schema: string, additionalItems: any, additionalProperties: any, allOf: "[]apiextensions.v1.JSONSchemaProps", anyOf: "[]apiextensions.v1.JSONSchemaProps", default: any, definitions: "{}apiextensions.v1.JSONSchemaProps", dependencies: "{}any", description: string, enum: "[]any", example: any, exclusiveMaximum: boolean, exclusiveMinimum: boolean, externalDocs: apiextensions.v1.ExternalDocumentation, format: string, id: string, items: any, maxItems: int64, maxLength: int64, maxProperties: int64, maximum: number, minItems: int64, minLength: int64, minProperties: int64, minimum: number, multipleOf: number, not: apiextensions.v1.JSONSchemaProps, nullable: boolean, oneOf: "[]apiextensions.v1.JSONSchemaProps", pattern: string, patternProperties: "{}apiextensions.v1.JSONSchemaProps", properties: "{}apiextensions.v1.JSONSchemaProps", required: "[]string", title: string, type: string, uniqueItems: boolean, x-kubernetes-embedded-resource: boolean, x-kubernetes-int-or-string: boolean, x-kubernetes-list-map-keys: "[]string", x-kubernetes-list-type: string, x-kubernetes-map-type: string, x-kubernetes-preserve-unknown-fields: boolean, x-kubernetes-validations: "[]apiextensions.v1.ValidationRule"}
      apiextensions.v1.SelectableField: {jsonPath: string}
      apiextensions.v1.ServiceReference: {name: string, namespace: string, path: string, port: int32}
      apiextensions.v1.ValidationRule: {fieldPath: string, message: string, messageExpression: string, optionalOldSelf: boolean, reason: string, rule: string}
      apiextensions.v1.WebhookClientConfig: {caBundle: base64, service: apiextensions.v1.ServiceReference, url: string}
      apiextensions.v1.WebhookConversion: {clientConfig: apiextensions.v1.WebhookClientConfig, conversionReviewVersions: "[]string"}
      apiregistration.v1.APIService: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apiregistration.v1.APIServiceSpec, status: apiregistration.v1.APIServiceStatus}
      apiregistration.v1.APIServiceCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      apiregistration.v1.APIServiceSpec: {caBundle: base64, group: string, groupPriorityMinimum: int32, insecureSkipTLSVerify: boolean, service: apiregistration.v1.ServiceReference, version: string, versionPriority: int32}
      apiregistration.v1.APIServiceStatus: {conditions: "[]apiregistration.v1.APIServiceCondition"}
      apiregistration.v1.ServiceReference: {name: string, namespace: string, port: int32}
      apps.v1.ControllerRevision: {apiVersion: string, data: any, kind: string, metadata: meta.v1.ObjectMeta, revision: int64}
      apps.v1.DaemonSet: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apps.v1.DaemonSetSpec, status: apps.v1.DaemonSetStatus}
      apps.v1.DaemonSetCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      apps.v1.DaemonSetSpec: {minReadySeconds: int32, revisionHistoryLimit: int32, selector: meta.v1.LabelSelector, template: core.v1.PodTemplateSpec, updateStrategy: apps.v1.DaemonSetUpdateStrategy}
      apps.v1.DaemonSetStatus: {collisionCount: int32, conditions: "[]apps.v1.DaemonSetCondition", currentNumberScheduled: int32, desiredNumberScheduled: int32, numberAvailable: int32, numberMisscheduled: int32, numberReady: int32, numberUnavailable: int32, observedGeneration: int64, updatedNumberScheduled: int32}
      apps.v1.DaemonSetUpdateStrategy: {rollingUpdate: apps.v1.RollingUpdateDaemonSet, type: string}
      apps.v1.Deployment: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apps.v1.DeploymentSpec, status: apps.v1.DeploymentStatus}
      apps.v1.DeploymentCondition: {lastTransitionTime: time, lastUpdateTime: time, message: string, reason: string, status: string, type: string}
      apps.v1.DeploymentSpec: {minReadySeconds: int32, paused: boolean, progressDeadlineSeconds: int32, replicas: int32, revisionHistoryLimit: int32, selector: meta.v1.LabelSelector, strategy: apps.v1.DeploymentStrategy, template: core.v1.PodTemplateSpec}
      apps.v1.DeploymentStatus: {availableReplicas: int32, collisionCount: int32, conditions: "[]apps.v1.DeploymentCondition", observedGeneration: int64, readyReplicas: int32, replicas: int32, unavailableReplicas: int32, updatedReplicas: int32}
      apps.v1.DeploymentStrategy: {rollingUpdate: apps.v1.RollingUpdateDeployment, type: string}
      apps.v1.ReplicaSet: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apps.v1.ReplicaSetSpec, status: apps.v1.ReplicaSetStatus}
      apps.v1.ReplicaSetCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      apps.v1.ReplicaSetSpec: {minReadySeconds: int32, replicas: int32, selector: meta.v1.LabelSelector, template: core.v1.PodTemplateSpec}
      apps.v1.ReplicaSetStatus: {availableReplicas: int32, conditions: "[]apps.v1.ReplicaSetCondition", fullyLabeledReplicas: int32, observedGeneration: int64, readyReplicas: int32, replicas: int32}
      apps.v1.RollingUpdateDaemonSet: {maxSurge: int-or-string, maxUnavailable: int-or-string}
      apps.v1.RollingUpdateDeployment: {maxSurge: int-or-string, maxUnavailable: int-or-string}
      apps.v1.RollingUpdateStatefulSetStrategy: {maxUnavailable: int-or-string, partition: int32}
      apps.v1.StatefulSet: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: apps.v1.StatefulSetSpec, status: apps.v1.StatefulSetStatus}
      apps.v1.StatefulSetCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      apps.v1.StatefulSetOrdinals: {start: int32}
      apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: string, whenScaled: string}
      apps.v1.StatefulSetSpec: {minReadySeconds: int32, ordinals: apps.v1.StatefulSetOrdinals, persistentVolumeClaimRetentionPolicy: apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy, podManagementPolicy: string, replicas: int32, revisionHistoryLimit: int32, selector: meta.v1.LabelSelector, serviceName: string, template: core.v1.PodTemplateSpec, updateStrategy: apps.v1.StatefulSetUpdateStrategy, volumeClaimTemplates: "[]core.v1.PersistentVolumeClaim"}
      apps.v1.StatefulSetStatus: {availableReplicas: int32, collisionCount: int32, conditions: "[]apps.v1.StatefulSetCondition", currentReplicas: int32, currentRevision: string, observedGeneration: int64, readyReplicas: int32, replicas: int32, updateRevision: string, updatedReplicas: int32}
      apps.v1.StatefulSetUpdateStrategy: {rollingUpdate: apps.v1.RollingUpdateStatefulSetStrategy, type: string}
      authentication.v1.SelfSubjectReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, status: authentication.v1.SelfSubjectReviewStatus}
      authentication.v1.SelfSubjectReviewStatus: {userInfo: authentication.v1.UserInfo}
      authentication.v1.TokenReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: authentication.v1.TokenReviewSpec, status: authentication.v1.TokenReviewStatus}
      authentication.v1.TokenReviewSpec: {audiences: "[]string", token: string}
      authentication.v1.TokenReviewStatus: {audiences: "[]string", authenticated: boolean, error: string, user: authentication.v1.UserInfo}
      authentication.v1.UserInfo: {extra: "{}[]string", groups: "[]string", uid: string, username: string}
      authorization.v1.FieldSelectorAttributes: {rawSelector: string, requirements: "[]meta.v1.FieldSelectorRequirement"}
      authorization.v1.LabelSelectorAttributes: {rawSelector: string, requirements: "[]meta.v1.LabelSelectorRequirement"}
      authorization.v1.LocalSubjectAccessReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: authorization.v1.SubjectAccessReviewSpec, status: authorization.v1.SubjectAccessReviewStatus}
      authorization.v1.NonResourceAttributes: {path: string, verb: string}
      authorization.v1.NonResourceRule: {nonResourceURLs: "[]string", verbs: "[]string"}
      authorization.v1.ResourceAttributes: {fieldSelector: authorization.v1.FieldSelectorAttributes, group: string, labelSelector: authorization.v1.LabelSelectorAttributes, name: string, namespace: string, resource: string, subresource: string, verb: string, version: string}
      authorization.v1.ResourceRule: {apiGroups: "[]string", resourceNames: "[]string", resources: "[]string", verbs: "[]string"}
      authorization.v1.SelfSubjectAccessReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: authorization.v1.SelfSubjectAccessReviewSpec, status: authorization.v1.SubjectAccessReviewStatus}
      authorization.v1.SelfSubjectAccessReviewSpec: {nonResourceAttributes: authorization.v1.NonResourceAttributes, resourceAttributes: authorization.v1.ResourceAttributes}
      authorization.v1.SelfSubjectRulesReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: authorization.v1.SelfSubjectRulesReviewSpec, status: authorization.v1.SubjectRulesReviewStatus}
      authorization.v1.SelfSubjectRulesReviewSpec: {namespace: string}
      authorization.v1.SubjectAccessReview: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: authorization.v1.SubjectAccessReviewSpec, status: authorization.v1.SubjectAccessReviewStatus}
      authorization.v1.SubjectAccessReviewSpec: {extra: "{}[]string", groups: "[]string", nonResourceAttributes: authorization.v1.NonResourceAttributes, resourceAttributes: authorization.v1.ResourceAttributes, uid: string, user: string}
      authorization.v1.SubjectAccessReviewStatus: {allowed: boolean, denied: boolean, evaluationError: string, reason: string}
      authorization.v1.SubjectRulesReviewStatus: {evaluationError: string, incomplete: boolean, nonResourceRules: "[]authorization.v1.NonResourceRule", resourceRules: "[]authorization.v1.ResourceRule"}
      autoscaling.v1.CrossVersionObjectReference: {apiVersion: string, kind: string, name: string}
      autoscaling.v1.HorizontalPodAutoscaler: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: autoscaling.v1.HorizontalPodAutoscalerSpec, status: autoscaling.v1.HorizontalPodAutoscalerStatus}
      autoscaling.v1.HorizontalPodAutoscalerSpec: {maxReplicas: int32, minReplicas: int32, scaleTargetRef: autoscaling.v1.CrossVersionObjectReference, targetCPUUtilizationPercentage: int32}
      autoscaling.v1.HorizontalPodAutoscalerStatus: {currentCPUUtilizationPercentage: int32, currentReplicas: int32, desiredReplicas: int32, lastScaleTime: time, observedGeneration: int64}
      autoscaling.v2.ContainerResourceMetricSource: {container: string, name: string, target: autoscaling.v2.MetricTarget}
      autoscaling.v2.ContainerResourceMetricStatus: {container: string, current: autoscaling.v2.MetricValueStatus, name: string}
      autoscaling.v2.CrossVersionObjectReference: {apiVersion: string, kind: string, name: string}
      autoscaling.v2.ExternalMetricSource: {metric: autoscaling.v2.MetricIdentifier, target: autoscaling.v2.MetricTarget}
      autoscaling.v2.ExternalMetricStatus: {current: autoscaling.v2.MetricValueStatus, metric: autoscaling.v2.MetricIdentifier}
      autoscaling.v2.HPAScalingPolicy: {periodSeconds: int32, type: string, value: int32}
      autoscaling.v2.HPAScalingRules: {policies: "[]autoscaling.v2.HPAScalingPolicy", selectPolicy: string, stabilizationWindowSeconds: int32}
      autoscaling.v2.HorizontalPodAutoscaler: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: autoscaling.v2.HorizontalPodAutoscalerSpec, status: autoscaling.v2.HorizontalPodAutoscalerStatus}
      autoscaling.v2.HorizontalPodAutoscalerBehavior: {scaleDown: autoscaling.v2.HPAScalingRules, scaleUp: autoscaling.v2.HPAScalingRules}
      autoscaling.v2.HorizontalPodAutoscalerCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      autoscaling.v2.HorizontalPodAutoscalerSpec: {behavior: autoscaling.v2.HorizontalPodAutoscalerBehavior, maxReplicas: int32, metrics: "[]autoscaling.v2.MetricSpec", minReplicas: int32, scaleTargetRef: autoscaling.v2.CrossVersionObjectReference}
      autoscaling.v2.HorizontalPodAutoscalerStatus: {conditions: "[]autoscaling.v2.HorizontalPodAutoscalerCondition", currentMetrics: "[]autoscaling.v2.MetricStatus", currentReplicas: int32, desiredReplicas: int32, lastScaleTime: time, observedGeneration: int64}
      autoscaling.v2.MetricIdentifier: {name: string, selector: meta.v1.LabelSelector}
      autoscaling.v2.MetricSpec: {containerResource: autoscaling.v2.ContainerResourceMetricSource, external: autoscaling.v2.ExternalMetricSource, object: autoscaling.v2.ObjectMetricSource, pods: autoscaling.v2.PodsMetricSource, resource: autoscaling.v2.ResourceMetricSource, type: string}
      autoscaling.v2.MetricStatus: {containerResource: autoscaling.v2.ContainerResourceMetricStatus, external: autoscaling.v2.ExternalMetricStatus, object: autoscaling.v2.ObjectMetricStatus, pods: autoscaling.v2.PodsMetricStatus, resource: autoscaling.v2.ResourceMetricStatus, type: string}
      autoscaling.v2.MetricTarget: {averageUtilization: int32, averageValue: quantity, type: string, value: quantity}
      autoscaling.v2.MetricValueStatus: {averageUtilization: int32, averageValue: quantity, value: quantity}
      autoscaling.v2.ObjectMetricSource: {describedObject: autoscaling.v2.CrossVersionObjectReference, metric: autoscaling.v2.MetricIdentifier, target: autoscaling.v2.MetricTarget}
      autoscaling.v2.ObjectMetricStatus: {current: autoscaling.v2.MetricValueStatus, describedObject: autoscaling.v2.CrossVersionObjectReference, metric: autoscaling.v2.MetricIdentifier}
      autoscaling.v2.PodsMetricSource: {metric: autoscaling.v2.MetricIdentifier, target: autoscaling.v2.MetricTarget}
      autoscaling.v2.PodsMetricStatus: {current: autoscaling.v2.MetricValueStatus, metric: autoscaling.v2.MetricIdentifier}
      autoscaling.v2.ResourceMetricSource: {name: string, target: autoscaling.v2.MetricTarget}
      autoscaling.v2.ResourceMetricStatus: {current: autoscaling.v2.MetricValueStatus, name: string}
      batch.v1.CronJob: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: batch.v1.CronJobSpec, status: batch.v1.CronJobStatus}
      batch.v1.CronJobSpec: {concurrencyPolicy: string, failedJobsHistoryLimit: int32, jobTemplate: batch.v1.JobTemplateSpec, schedule: string, startingDeadlineSeconds: int64, successfulJobsHistoryLimit: int32, suspend: boolean, timeZone: string}
      batch.v1.CronJobStatus: {active: "[]core.v1.ObjectReference", lastScheduleTime: time, lastSuccessfulTime: time}
      batch.v1.Job: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: batch.v1.JobSpec, status: batch.v1.JobStatus}
      batch.v1.JobCondition: {lastProbeTime: time, lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      batch.v1.JobSpec: {activeDeadlineSeconds: int64, backoffLimit: int32, backoffLimitPerIndex: int32, completionMode: string, completions: int32, managedBy: string, manualSelector: boolean, maxFailedIndexes: int32, parallelism: int32, podFailurePolicy: batch.v1.PodFailurePolicy, podReplacementPolicy: string, selector: meta.v1.LabelSelector, successPolicy: batch.v1.SuccessPolicy, suspend: boolean, template: core.v1.PodTemplateSpec, ttlSecondsAfterFinished: int32}
      batch.v1.JobStatus: {active: int32, completedIndexes: string, completionTime: time, conditions: "[]batch.v1.JobCondition", failed: int32, failedIndexes: string, ready: int32, startTime: time, succeeded: int32, terminating: int32, uncountedTerminatedPods: batch.v1.UncountedTerminatedPods}
      batch.v1.JobTemplateSpec: {metadata: meta.v1.ObjectMeta, spec: batch.v1.JobSpec}
      batch.v1.PodFailurePolicy: {rules: "[]batch.v1.PodFailurePolicyRule"}
      batch.v1.PodFailurePolicyOnExitCodesRequirement: {containerName: string, operator: string, values: "[]int32"}
      batch.v1.PodFailurePolicyOnPodConditionsPattern: {status: string, type: string}
      batch.v1.PodFailurePolicyRule: {action: string, onExitCodes: batch.v1.PodFailurePolicyOnExitCodesRequirement, onPodConditions: "[]batch.v1.PodFailurePolicyOnPodConditionsPattern"}
      batch.v1.SuccessPolicy: {rules: "[]batch.v1.SuccessPolicyRule"}
      batch.v1.SuccessPolicyRule: {succeededCount: int32, succeededIndexes: string}
      batch.v1.UncountedTerminatedPods: {failed: "[]string", succeeded: "[]string"}
      certificates.v1.CertificateSigningRequest: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: certificates.v1.CertificateSigningRequestSpec, status: certificates.v1.CertificateSigningRequestStatus}
      certificates.v1.CertificateSigningRequestCondition: {lastTransitionTime: time, lastUpdateTime: time, message: string, reason: string, status: string, type: string}
      certificates.v1.CertificateSigningRequestSpec: {expirationSeconds: int32, extra: "{}[]string", groups: "[]string", request: base64, signerName: string, uid: string, usages: "[]string", username: string}
      certificates.v1.CertificateSigningRequestStatus: {certificate: base64, conditions: "[]certificates.v1.CertificateSigningRequestCondition"}
      coordination.v1.Lease: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: coordination.v1.LeaseSpec}
      coordination.v1.LeaseSpec: {acquireTime: time, holderIdentity: string, leaseDurationSeconds: int32, leaseTransitions: int32, preferredHolder: string, renewTime: time, strategy: string}
      core.v1.AWSElasticBlockStoreVolumeSource: {fsType: string, partition: int32, readOnly: boolean, volumeID: string}
      core.v1.Affinity: {nodeAffinity: core.v1.NodeAffinity, podAffinity: core.v1.PodAffinity, podAntiAffinity: core.v1.PodAntiAffinity}
      core.v1.AppArmorProfile: {localhostProfile: string, type: string}
      core.v1.AttachedVolume: {devicePath: string, name: string}
      core.v1.AzureDiskVolumeSource: {cachingMode: string, diskName: string, diskURI: string, fsType: string, kind: string, readOnly: boolean}
      core.v1.AzureFilePersistentVolumeSource: {readOnly: boolean, secretName: string, secretNamespace: string, shareName: string}
      core.v1.AzureFileVolumeSource: {readOnly: boolean, secretName: string, shareName: string}
      core.v1.Binding: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, target: core.v1.ObjectReference}
      core.v1.CSIPersistentVolumeSource: {controllerExpandSecretRef: core.v1.SecretReference, controllerPublishSecretRef: core.v1.SecretReference, driver: string, fsType: string, nodeExpandSecretRef: core.v1.SecretReference, nodePublishSecretRef: core.v1.SecretReference, nodeStageSecretRef: core.v1.SecretReference, readOnly: boolean, volumeAttributes: "{}string", volumeHandle: string}
      core.v1.CSIVolumeSource: {driver: string, fsType: string, nodePublishSecretRef: core.v1.LocalObjectReference, readOnly: boolean, volumeAttributes: "{}string"}
      core.v1.Capabilities: {add: "[]string", drop: "[]string"}
      core.v1.CephFSPersistentVolumeSource: {monitors: "[]string", path: string, readOnly: boolean, secretFile: string, secretRef: core.v1.SecretReference, user: string}
      core.v1.CephFSVolumeSource: {monitors: "[]string", path: string, readOnly: boolean, secretFile: string, secretRef: core.v1.LocalObjectReference, user: string}
      core.v1.CinderPersistentVolumeSource: {fsType: string, readOnly: boolean, secretRef: core.v1.SecretReference, volumeID: string}
      core.v1.CinderVolumeSource: {fsType: string, readOnly: boolean, secretRef: core.v1.LocalObjectReference, volumeID: string}
      core.v1.ClientIPConfig: {timeoutSeconds: int32}
      core.v1.ClusterTrustBundleProjection: {labelSelector: meta.v1.LabelSelector, name: string, optional: boolean, path: string, signerName: string}
      core.v1.ComponentCondition: {error: string, message: string, status: string, type: string}
      core.v1.ComponentStatus: {apiVersion: string, conditions: "[]core.v1.ComponentCondition", kind: string, metadata: meta.v1.ObjectMeta}
      core.v1.ConfigMap: {apiVersion: string, binaryData: "{}base64", data: "{}string", immutable: boolean, kind: string, metadata: meta.v1.ObjectMeta}
      core.v1.ConfigMapEnvSource: {name: string, optional: boolean}
      core.v1.ConfigMapKeySelector: {key: string, name: string, optional: boolean}
      core.v1.ConfigMapNodeConfigSource: {kubeletConfigKey: string, name: string, namespace: string, resourceVersion: string, uid: string}
      core.v1.ConfigMapProjection: {items: "[]core.v1.KeyToPath", name: string, optional: boolean}
      core.v1.ConfigMapVolumeSource: {defaultMode: int32, items: "[]core.v1.KeyToPath", name: string, optional: boolean}
      core.v1.Container: {args: "[]string", command: "[]string", env: "[]core.v1.EnvVar", envFrom: "[]core.v1.EnvFromSource", image: string, imagePullPolicy: string, lifecycle: core.v1.Lifecycle, livenessProbe: core.v1.Probe, name: string, ports: "[]core.v1.ContainerPort", readinessProbe: core.v1.Probe, resizePolicy: "[]core.v1.ContainerResizePolicy", resources: core.v1.ResourceRequirements, restartPolicy: string, securityContext: core.v1.SecurityContext, startupProbe: core.v1.Probe, stdin: boolean, stdinOnce: boolean, terminationMessagePath: string, terminationMessagePolicy: string, tty: boolean, volumeDevices: "[]core.v1.VolumeDevice", volumeMounts: "[]core.v1.VolumeMount", workingDir: string}
      core.v1.ContainerImage: {names: "[]string", sizeBytes: int64}
      core.v1.ContainerPort: {containerPort: int32, hostIP: string, hostPort: int32, name: string, protocol: string}
      core.v1.ContainerResizePolicy: {resourceName: string, restartPolicy: string}
      core.v1.ContainerState: {running: core.v1.ContainerStateRunning, terminated: core.v1.ContainerStateTerminated, waiting: core.v1.ContainerStateWaiting}
      core.v1.ContainerStateRunning: {startedAt: time}
      core.v1.ContainerStateTerminated: {containerID: string, exitCode: int32, finishedAt: time, message: string, reason: string, signal: int32, startedAt: time}
      core.v1.ContainerStateWaiting: {message: string, reason: string}
      core.v1.ContainerStatus: {allocatedResources: "{}quantity", allocatedResourcesStatus: "[]core.v1.ResourceStatus", containerID: string, image: string, imageID: string, lastState: core.v1.ContainerState, name: string, ready: boolean, resources: core.v1.ResourceRequirements, restartCount: int32, started: boolean, state: core.v1.ContainerState, user: core.v1.ContainerUser, volumeMounts: "[]core.v1.VolumeMountStatus"}
      core.v1.ContainerUser: {linux: core.v1.LinuxContainerUser}
      core.v1.DaemonEndpoint: {Port: int32}
      core.v1.DownwardAPIProjection: {items: "[]core.v1.DownwardAPIVolumeFile"}
      core.v1.DownwardAPIVolumeFile: {fieldRef: core.v1.ObjectFieldSelector, mode: int32, path: string, resourceFieldRef: core.v1.ResourceFieldSelector}
      core.v1.DownwardAPIVolumeSource: {defaultMode: int32, items: "[]core.v1.DownwardAPIVolumeFile"}
      core.v1.EmptyDirVolumeSource: {medium: string, sizeLimit: quantity}
      core.v1.EndpointAddress: {hostname: string, ip: string, nodeName: string, targetRef: core.v1.ObjectReference}
      core.v1.EndpointPort: {appProtocol: string, name: string, port: int32, protocol: string}
      core.v1.EndpointSubset: {addresses: "[]core.v1.EndpointAddress", notReadyAddresses: "[]core.v1.EndpointAddress", ports: "[]core.v1.EndpointPort"}
      core.v1.Endpoints: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, subsets: "[]core.v1.EndpointSubset"}
      core.v1.EnvFromSource: {configMapRef: core.v1.ConfigMapEnvSource, prefix: string, secretRef: core.v1.SecretEnvSource}
      core.v1.EnvVar: {name: string, value: string, valueFrom: core.v1.EnvVarSource}
      core.v1.EnvVarSource: {configMapKeyRef: core.v1.ConfigMapKeySelector, fieldRef: core.v1.ObjectFieldSelector, resourceFieldRef: core.v1.ResourceFieldSelector, secretKeyRef: core.v1.SecretKeySelector}
      core.v1.EphemeralContainer: {args: "[]string", command: "[]string", env: "[]core.v1.EnvVar", envFrom: "[]core.v1.EnvFromSource", image: string, imagePullPolicy: string, lifecycle: core.v1.Lifecycle, livenessProbe: core.v1.Probe, name: string, ports: "[]core.v1.ContainerPort", readinessProbe: core.v1.Probe, resizePolicy: "[]core.v1.ContainerResizePolicy", resources: core.v1.ResourceRequirements, restartPolicy: string, securityContext: core.v1.SecurityContext, startupProbe: core.v1.Probe, stdin: boolean, stdinOnce: boolean, targetContainerName: string, terminationMessagePath: string, terminationMessagePolicy: string, tty: boolean, volumeDevices: "[]core.v1.VolumeDevice", volumeMounts: "[]core.v1.VolumeMount", workingDir: string}
      core.v1.EphemeralVolumeSource: {volumeClaimTemplate: core.v1.PersistentVolumeClaimTemplate}
      core.v1.Event: {action: string, apiVersion: string, count: int32, eventTime: time, firstTimestamp: time, involvedObject: core.v1.ObjectReference, kind: string, lastTimestamp: time, message: string, metadata: meta.v1.ObjectMeta, reason: string, related: core.v1.ObjectReference, reportingComponent: string, reportingInstance: string, series: core.v1.EventSeries, source: core.v1.EventSource, type: string}
      core.v1.EventSeries: {count: int32, lastObservedTime: time}
      core.v1.EventSource: {component: string, host: string}
      core.v1.ExecAction: {command: "[]string"}
      core.v1.FCVolumeSource: {fsType: string, lun: int32, readOnly: boolean, targetWWNs: "[]string", wwids: "[]string"}
      core.v1.FlexPersistentVolumeSource: {driver: string, fsType: string, options: "{}string", readOnly: boolean, secretRef: core.v1.SecretReference}
      core.v1.FlexVolumeSource: {driver: string, fsType: string, options: "{}string", readOnly: boolean, secretRef: core.v1.LocalObjectReference}
      core.v1.FlockerVolumeSource: {datasetName: string, datasetUUID: string}
      core.v1.GCEPersistentDiskVolumeSource: {fsType: string, partition: int32, pdName: string, readOnly: boolean}
      core.v1.GRPCAction: {port: int32, service: string}
      core.v1.GitRepoVolumeSource: {directory: string, repository: string, revision: string}
      core.v1.GlusterfsPersistentVolumeSource: {endpoints: string, endpointsNamespace: string, path: string, readOnly: boolean}
      core.v1.GlusterfsVolumeSource: {endpoints: string, path: string, readOnly: boolean}
      core.v1.HTTPGetAction: {host: string, httpHeaders: "[]core.v1.HTTPHeader", path: string, port: int-or-string, scheme: string}
      core.v1.HTTPHeader: {name: string, value: string}
      core.v1.HostAlias: {hostnames: "[]string", ip: string}
      core.v1.HostIP: {ip: string}
      core.v1.HostPathVolumeSource: {path: string, type: string}
      core.v1.ISCSIPersistentVolumeSource: {chapAuthDiscovery: boolean, chapAuthSession: boolean, fsType: string, initiatorName: string, iqn: string, iscsiInterface: string, lun: int32, portals: "[]string", readOnly: boolean, secretRef: core.v1.SecretReference, targetPortal: string}
      core.v1.ISCSIVolumeSource: {chapAuthDiscovery: boolean, chapAuthSession: boolean, fsType: string, initiatorName: string, iqn: string, iscsiInterface: string, lun: int32, portals: "[]string", readOnly: boolean, secretRef: core.v1.LocalObjectReference, targetPortal: string}
      core.v1.ImageVolumeSource: {pullPolicy: string, reference: string}
      core.v1.KeyToPath: {key: string, mode: int32, path: string}
      core.v1.Lifecycle: {postStart: core.v1.LifecycleHandler, preStop: core.v1.LifecycleHandler}
      core.v1.LifecycleHandler: {exec: core.v1.ExecAction, httpGet: core.v1.HTTPGetAction, sleep: core.v1.SleepAction, tcpSocket: core.v1.TCPSocketAction}
      core.v1.LimitRange: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.LimitRangeSpec}
      core.v1.LimitRangeItem: {default: "{}quantity", defaultRequest: "{}quantity", max: "{}quantity", maxLimitRequestRatio: "{}quantity", min: "{}quantity", type: string}
      core.v1.LimitRangeSpec: {limits: "[]core.v1.LimitRangeItem"}
      core.v1.LinuxContainerUser: {gid: int64, supplementalGroups: "[]int64", uid: int64}
      core.v1.LoadBalancerIngress: {hostname: string, ip: string, ipMode: string, ports: "[]core.v1.PortStatus"}
      core.v1.LoadBalancerStatus: {ingress: "[]core.v1.LoadBalancerIngress"}
      core.v1.LocalObjectReference: {name: string}
      core.v1.LocalVolumeSource: {fsType: string, path: string}
      core.v1.ModifyVolumeStatus: {status: string, targetVolumeAttributesClassName: string}
      core.v1.NFSVolumeSource: {path: string, readOnly: boolean, server: string}
      core.v1.Namespace: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.NamespaceSpec, status: core.v1.NamespaceStatus}
      core.v1.NamespaceCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      core.v1.NamespaceSpec: {finalizers: "[]string"}
      core.v1.NamespaceStatus: {conditions: "[]core.v1.NamespaceCondition", phase: string}
      core.v1.Node: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.NodeSpec, status: core.v1.NodeStatus}
      core.v1.NodeAddress: {address: string, type: string}
      core.v1.NodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "[]core.v1.PreferredSchedulingTerm", requiredDuringSchedulingIgnoredDuringExecution: core.v1.NodeSelector}
      core.v1.NodeCondition: {lastHeartbeatTime: time, lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      core.v1.NodeConfigSource: {configMap: core.v1.ConfigMapNodeConfigSource}
      core.v1.NodeConfigStatus: {active: core.v1.NodeConfigSource, assigned: core.v1.NodeConfigSource, error: string, lastKnownGood: core.v1.NodeConfigSource}
      core.v1.NodeDaemonEndpoints: {kubeletEndpoint: core.v1.DaemonEndpoint}
      core.v1.NodeFeatures: {supplementalGroupsPolicy: boolean}
      core.v1.NodeRuntimeHandler: {features: core.v1.NodeRuntimeHandlerFeatures, name: string}
      core.v1.NodeRuntimeHandlerFeatures: {recursiveReadOnlyMounts: boolean, userNamespaces: boolean}
      core.v1.NodeSelector: {nodeSelectorTerms: "[]core.v1.NodeSelectorTerm"}
      core.v1.NodeSelectorRequirement: {key: string, operator: string, values: "[]string"}
      core.v1.NodeSelectorTerm: {matchExpressions: "[]core.v1.NodeSelectorRequirement", matchFields: "[]core.v1.NodeSelectorRequirement"}
      core.v1.NodeSpec: {configSource: core.v1.NodeConfigSource, externalID: string, podCIDR: string, podCIDRs: "[]string", providerID: string, taints: "[]core.v1.Taint", unschedulable: boolean}
      core.v1.NodeStatus: {addresses: "[]core.v1.NodeAddress", allocatable: "{}quantity", capacity: "{}quantity", conditions: "[]core.v1.NodeCondition", config: core.v1.NodeConfigStatus, daemonEndpoints: core.v1.NodeDaemonEndpoints, features: core.v1.NodeFeatures, images: "[]core.v1.ContainerImage", nodeInfo: core.v1.NodeSystemInfo, phase: string, runtimeHandlers: "[]core.v1.NodeRuntimeHandler", volumesAttached: "[]core.v1.AttachedVolume", volumesInUse: "[]string"}
      core.v1.NodeSystemInfo: {architecture: string, bootID: string, containerRuntimeVersion: string, kernelVersion: string, kubeProxyVersion: string, kubeletVersion: string, machineID: string, operatingSystem: string, osImage: string, systemUUID: string}
      core.v1.ObjectFieldSelector: {apiVersion: string, fieldPath: string}
      core.v1.ObjectReference: {apiVersion: string, fieldPath: string, kind: string, name: string, namespace: string, resourceVersion: string, uid: string}
      core.v1.PersistentVolume: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.PersistentVolumeSpec, status: core.v1.PersistentVolumeStatus}
      core.v1.PersistentVolumeClaim: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.PersistentVolumeClaimSpec, status: core.v1.PersistentVolumeClaimStatus}
      core.v1.PersistentVolumeClaimCondition: {lastProbeTime: time, lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      core.v1.PersistentVolumeClaimSpec: {accessModes: "[]string", dataSource: core.v1.TypedLocalObjectReference, dataSourceRef: core.v1.TypedObjectReference, resources: core.v1.VolumeResourceRequirements, selector: meta.v1.LabelSelector, storageClassName: string, volumeAttributesClassName: string, volumeMode: string, volumeName: string}
      core.v1.PersistentVolumeClaimStatus: {accessModes: "[]string", allocatedResourceStatuses: "{}string", allocatedResources: "{}quantity", capacity: "{}quantity", conditions: "[]core.v1.PersistentVolumeClaimCondition", currentVolumeAttributesClassName: string, modifyVolumeStatus: core.v1.ModifyVolumeStatus, phase: string}
      core.v1.PersistentVolumeClaimTemplate: {metadata: meta.v1.ObjectMeta, spec: core.v1.PersistentVolumeClaimSpec}
      core.v1.PersistentVolumeClaimVolumeSource: {claimName: string, readOnly: boolean}
      core.v1.PersistentVolumeSpec: {accessModes: "[]string", awsElasticBlockStore: core.v1.AWSElasticBlockStoreVolumeSource, azureDisk: core.v1.AzureDiskVolumeSource, azureFile: core.v1.AzureFilePersistentVolumeSource, capacity: "{}quantity", cephfs: core.v1.CephFSPersistentVolumeSource, cinder: core.v1.CinderPersistentVolumeSource, claimRef: core.v1.ObjectReference, csi: core.v1.CSIPersistentVolumeSource, fc: core.v1.FCVolumeSource, flexVolume: core.v1.FlexPersistentVolumeSource, flocker: core.v1.FlockerVolumeSource, gcePersistentDisk: core.v1.GCEPersistentDiskVolumeSource, glusterfs: core.v1.GlusterfsPersistentVolumeSource, hostPath: core.v1.HostPathVolumeSource, iscsi: core.v1.ISCSIPersistentVolumeSource, local: core.v1.LocalVolumeSource, mountOptions: "[]string", nfs: core.v1.NFSVolumeSource, nodeAffinity: core.v1.VolumeNodeAffinity, persistentVolumeReclaimPolicy: string, photonPersistentDisk: core.v1.PhotonPersistentDiskVolumeSource, portworxVolume: core.v1.PortworxVolumeSource, quobyte: core.v1.QuobyteVolumeSource, rbd: core.v1.RBDPersistentVolumeSource, scaleIO: core.v1.ScaleIOPersistentVolumeSource, storageClassName: string, storageos: core.v1.StorageOSPersistentVolumeSource, volumeAttributesClassName: string, volumeMode: string, vsphereVolume: core.v1.VsphereVirtualDiskVolumeSource}
      core.v1.PersistentVolumeStatus: {lastPhaseTransitionTime: time, message: string, phase: string, reason: string}
      core.v1.PhotonPersistentDiskVolumeSource: {fsType: string, pdID: string}
      core.v1.Pod: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.PodSpec, status: core.v1.PodStatus}
      core.v1.PodAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "[]core.v1.WeightedPodAffinityTerm", requiredDuringSchedulingIgnoredDuringExecution: "[]core.v1.PodAffinityTerm"}
      core.v1.PodAffinityTerm: {labelSelector: meta.v1.LabelSelector, matchLabelKeys: "[]string", mismatchLabelKeys: "[]string", namespaceSelector: meta.v1.LabelSelector, namespaces: "[]string", topologyKey: string}
      core.v1.PodAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "[]core.v1.WeightedPodAffinityTerm", requiredDuringSchedulingIgnoredDuringExecution: "[]core.v1.PodAffinityTerm"}
      core.v1.PodCondition: {lastProbeTime: time, lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      core.v1.PodDNSConfig: {nameservers: "[]string", options: "[]core.v1.PodDNSConfigOption", searches: "[]string"}
      core.v1.PodDNSConfigOption: {name: string, value: string}
      core.v1.PodIP: {ip: string}
      core.v1.PodOS: {name: string}
      core.v1.PodReadinessGate: {conditionType: string}
      core.v1.PodResourceClaim: {name: string, resourceClaimName: string, resourceClaimTemplateName: string}
      core.v1.PodResourceClaimStatus: {name: string, resourceClaimName: string}
      core.v1.PodSchedulingGate: {name: string}
      core.v1.PodSecurityContext: {appArmorProfile: core.v1.AppArmorProfile, fsGroup: int64, fsGroupChangePolicy: string, runAsGroup: int64, runAsNonRoot: boolean, runAsUser: int64, seLinuxChangePolicy: string, seLinuxOptions: core.v1.SELinuxOptions, seccompProfile: core.v1.SeccompProfile, supplementalGroups: "[]int64", supplementalGroupsPolicy: string, sysctls: "[]core.v1.Sysctl", windowsOptions: core.v1.WindowsSecurityContextOptions}
      core.v1.PodSpec: {activeDeadlineSeconds: int64, affinity: core.v1.Affinity, automountServiceAccountToken: boolean, containers: "[]core.v1.Container", dnsConfig: core.v1.PodDNSConfig, dnsPolicy: string, enableServiceLinks: boolean, ephemeralContainers: "[]core.v1.EphemeralContainer", hostAliases: "[]core.v1.HostAlias", hostIPC: boolean, hostNetwork: boolean, hostPID: boolean, hostUsers: boolean, hostname: string, imagePullSecrets: "[]core.v1.LocalObjectReference", initContainers: "[]core.v1.Container", nodeName: string, nodeSelector: "{}string", os: core.v1.PodOS, overhead: "{}quantity", preemptionPolicy: string, priority: int32, priorityClassName: string, readinessGates: "[]core.v1.PodReadinessGate", resourceClaims: "[]core.v1.PodResourceClaim", resources: core.v1.ResourceRequirements, restartPolicy: string, runtimeClassName: string, schedulerName: string, schedulingGates: "[]core.v1.PodSchedulingGate", securityContext: core.v1.PodSecurityContext, serviceAccount: string, serviceAccountName: string, setHostnameAsFQDN: boolean, shareProcessNamespace: boolean, subdomain: string, terminationGracePeriodSeconds: int64, tolerations: "[]core.v1.Toleration", topologySpreadConstraints: "[]core.v1.TopologySpreadConstraint", volumes: "[]core.v1.Volume"}
      core.v1.PodStatus: {conditions: "[]core.v1.PodCondition", containerStatuses: "[]core.v1.ContainerStatus", ephemeralContainerStatuses: "[]core.v1.ContainerStatus", hostIP: string, hostIPs: "[]core.v1.HostIP", initContainerStatuses: "[]core.v1.ContainerStatus", message: string, nominatedNodeName: string, phase: string, podIP: string, podIPs: "[]core.v1.PodIP", qosClass: string, reason: string, resize: string, resourceClaimStatuses: "[]core.v1.PodResourceClaimStatus", startTime: time}
      core.v1.PodTemplate: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, template: core.v1.PodTemplateSpec}
      core.v1.PodTemplateSpec: {metadata: meta.v1.ObjectMeta, spec: core.v1.PodSpec}
      core.v1.PortStatus: {error: string, port: int32, protocol: string}
      core.v1.PortworxVolumeSource: {fsType: string, readOnly: boolean, volumeID: string}
      core.v1.PreferredSchedulingTerm: {preference: core.v1.NodeSelectorTerm, weight: int32}
      core.v1.Probe: {exec: core.v1.ExecAction, failureThreshold: int32, grpc: core.v1.GRPCAction, httpGet: core.v1.HTTPGetAction, initialDelaySeconds: int32, periodSeconds: int32, successThreshold: int32, tcpSocket: core.v1.TCPSocketAction, terminationGracePeriodSeconds: int64, timeoutSeconds: int32}
      core.v1.ProjectedVolumeSource: {defaultMode: int32, sources: "[]core.v1.VolumeProjection"}
      core.v1.QuobyteVolumeSource: {group: string, readOnly: boolean, registry: string, tenant: string, user: string, volume: string}
      core.v1.RBDPersistentVolumeSource: {fsType: string, image: string, keyring: string, monitors: "[]string", pool: string, readOnly: boolean, secretRef: core.v1.SecretReference, user: string}
      core.v1.RBDVolumeSource: {fsType: string, image: string, keyring: string, monitors: "[]string", pool: string, readOnly: boolean, secretRef: core.v1.LocalObjectReference, user: string}
      core.v1.ReplicationController: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.ReplicationControllerSpec, status: core.v1.ReplicationControllerStatus}
      core.v1.ReplicationControllerCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      core.v1.ReplicationControllerSpec: {minReadySeconds: int32, replicas: int32, selector: "{}string", template: core.v1.PodTemplateSpec}
      core.v1.ReplicationControllerStatus: {availableReplicas: int32, conditions: "[]core.v1.ReplicationControllerCondition", fullyLabeledReplicas: int32, observedGeneration: int64, readyReplicas: int32, replicas: int32}
      core.v1.ResourceClaim: {name: string, request: string}
      core.v1.ResourceFieldSelector: {containerName: string, divisor: quantity, resource: string}
      core.v1.ResourceHealth: {health: string, resourceID: string}
      core.v1.ResourceQuota: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.ResourceQuotaSpec, status: core.v1.ResourceQuotaStatus}
      core.v1.ResourceQuotaSpec: {hard: "{}quantity", scopeSelector: core.v1.ScopeSelector, scopes: "[]string"}
      core.v1.ResourceQuotaStatus: {hard: "{}quantity", used: "{}quantity"}
      core.v1.ResourceRequirements: {claims: "[]core.v1.ResourceClaim", limits: "{}quantity", requests: "{}quantity"}
      core.v1.ResourceStatus: {name: string, resources: "[]core.v1.ResourceHealth"}
      core.v1.SELinuxOptions: {level: string, role: string, type: string, user: string}
      core.v1.ScaleIOPersistentVolumeSource: {fsType: string, gateway: string, protectionDomain: string, readOnly: boolean, secretRef: core.v1.SecretReference, sslEnabled: boolean, storageMode: string, storagePool: string, system: string, volumeName: string}
      core.v1.ScaleIOVolumeSource: {fsType: string, gateway: string, protectionDomain: string, readOnly: boolean, secretRef: core.v1.LocalObjectReference, sslEnabled: boolean, storageMode: string, storagePool: string, system: string, volumeName: string}
      core.v1.ScopeSelector: {matchExpressions: "[]core.v1.ScopedResourceSelectorRequirement"}
      core.v1.ScopedResourceSelectorRequirement: {operator: string, scopeName: string, values: "[]string"}
      core.v1.SeccompProfile: {localhostProfile: string, type: string}
      core.v1.Secret: {apiVersion: string, data: "{}base64", immutable: boolean, kind: string, metadata: meta.v1.ObjectMeta, stringData: "{}string", type: string}
      core.v1.SecretEnvSource: {name: string, optional: boolean}
      core.v1.SecretKeySelector: {key: string, name: string, optional: boolean}
      core.v1.SecretProjection: {items: "[]core.v1.KeyToPath", name: string, optional: boolean}
      core.v1.SecretReference: {name: string, namespace: string}
      core.v1.SecretVolumeSource: {defaultMode: int32, items: "[]core.v1.KeyToPath", optional: boolean, secretName: string}
      core.v1.SecurityContext: {allowPrivilegeEscalation: boolean, appArmorProfile: core.v1.AppArmorProfile, capabilities: core.v1.Capabilities, privileged: boolean, procMount: string, readOnlyRootFilesystem: boolean, runAsGroup: int64, runAsNonRoot: boolean, runAsUser: int64, seLinuxOptions: core.v1.SELinuxOptions, seccompProfile: core.v1.SeccompProfile, windowsOptions: core.v1.WindowsSecurityContextOptions}
      core.v1.Service: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: core.v1.ServiceSpec, status: core.v1.ServiceStatus}
      core.v1.ServiceAccount: {apiVersion: string, automountServiceAccountToken: boolean, imagePullSecrets: "[]core.v1.LocalObjectReference", kind: string, metadata: meta.v1.ObjectMeta, secrets: "[]core.v1.ObjectReference"}
      core.v1.ServiceAccountTokenProjection: {audience: string, expirationSeconds: int64, path: string}
      core.v1.ServicePort: {appProtocol: string, name: string, nodePort: int32, port: int32, protocol: string, targetPort: int-or-string}
      core.v1.ServiceSpec: {allocateLoadBalancerNodePorts: boolean, clusterIP: string, clusterIPs: "[]string", externalIPs: "[]string", externalName: string, externalTrafficPolicy: string, healthCheckNodePort: int32, internalTrafficPolicy: string, ipFamilies: "[]string", ipFamilyPolicy: string, loadBalancerClass: string, loadBalancerIP: string, loadBalancerSourceRanges: "[]string", ports: "[]core.v1.ServicePort", publishNotReadyAddresses: boolean, selector: "{}string", sessionAffinity: string, sessionAffinityConfig: core.v1.SessionAffinityConfig, trafficDistribution: string, type: string}
      core.v1.ServiceStatus: {conditions: "[]meta.v1.Condition", loadBalancer: core.v1.LoadBalancerStatus}
      core.v1.SessionAffinityConfig: {clientIP: core.v1.ClientIPConfig}
      core.v1.SleepAction: {seconds: int64}
      core.v1.StorageOSPersistentVolumeSource: {fsType: string, readOnly: boolean, secretRef: core.v1.ObjectReference, volumeName: string, volumeNamespace: string}
      core.v1.StorageOSVolumeSource: {fsType: string, readOnly: boolean, secretRef: core.v1.LocalObjectReference, volumeName: string, volumeNamespace: string}
      core.v1.Sysctl: {name: string, value: string}
      core.v1.TCPSocketAction: {host: string, port: int-or-string}
      core.v1.Taint: {effect: string, key: string, timeAdded: time, value: string}
      core.v1.Toleration: {effect: string, key: string, operator: string, tolerationSeconds: int64, value: string}
      core.v1.TopologySelectorLabelRequirement: {key: string, values: "[]string"}
      core.v1.TopologySelectorTerm: {matchLabelExpressions: "[]core.v1.TopologySelectorLabelRequirement"}
      core.v1.TopologySpreadConstraint: {labelSelector: meta.v1.LabelSelector, matchLabelKeys: "[]string", maxSkew: int32, minDomains: int32, nodeAffinityPolicy: string, nodeTaintsPolicy: string, topologyKey: string, whenUnsatisfiable: string}
      core.v1.TypedLocalObjectReference: {apiGroup: string, kind: string, name: string}
      core.v1.TypedObjectReference: {apiGroup: string, kind: string, name: string, namespace: string}
      core.v1.Volume: {awsElasticBlockStore: core.v1.AWSElasticBlockStoreVolumeSource, azureDisk: core.v1.AzureDiskVolumeSource, azureFile: core.v1.AzureFileVolumeSource, cephfs: core.v1.CephFSVolumeSource, cinder: core.v1.CinderVolumeSource, configMap: core.v1.ConfigMapVolumeSource, csi: core.v1.CSIVolumeSource, downwardAPI: core.v1.DownwardAPIVolumeSource, emptyDir: core.v1.EmptyDirVolumeSource, ephemeral: core.v1.EphemeralVolumeSource, fc: core.v1.FCVolumeSource, flexVolume: core.v1.FlexVolumeSource, flocker: core.v1.FlockerVolumeSource, gcePersistentDisk: core.v1.GCEPersistentDiskVolumeSource, gitRepo: core.v1.GitRepoVolumeSource, glusterfs: core.v1.GlusterfsVolumeSource, hostPath: core.v1.HostPathVolumeSource, image: core.v1.ImageVolumeSource, iscsi: core.v1.ISCSIVolumeSource, name: string, nfs: core.v1.NFSVolumeSource, persistentVolumeClaim: core.v1.PersistentVolumeClaimVolumeSource, photonPersistentDisk: core.v1.PhotonPersistentDiskVolumeSource, portworxVolume: core.v1.PortworxVolumeSource, projected: core.v1.ProjectedVolumeSource, quobyte: core.v1.QuobyteVolumeSource, rbd: core.v1.RBDVolumeSource, scaleIO: core.v1.ScaleIOVolumeSource, secret: core.v1.SecretVolumeSource, storageos: core.v1.StorageOSVolumeSource, vsphereVolume: core.v1.VsphereVirtualDiskVolumeSource}
      core.v1.VolumeDevice: {devicePath: string, name: string}
      core.v1.VolumeMount: {mountPath: string, mountPropagation: string, name: string, readOnly: boolean, recursiveReadOnly: string, subPath: string, subPathExpr: string}
      core.v1.VolumeMountStatus: {mountPath: string, name: string, readOnly: boolean, recursiveReadOnly: string}
      core.v1.VolumeNodeAffinity: {required: core.v1.NodeSelector}
      core.v1.VolumeProjection: {clusterTrustBundle: core.v1.ClusterTrustBundleProjection, configMap: core.v1.ConfigMapProjection, downwardAPI: core.v1.DownwardAPIProjection, secret: core.v1.SecretProjection, serviceAccountToken: core.v1.ServiceAccountTokenProjection}
      core.v1.VolumeResourceRequirements: {limits: "{}quantity", requests: "{}quantity"}
      core.v1.VsphereVirtualDiskVolumeSource: {fsType: string, storagePolicyID: string, storagePolicyName: string, volumePath: string}
      core.v1.WeightedPodAffinityTerm: {podAffinityTerm: core.v1.PodAffinityTerm, weight: int32}
      core.v1.WindowsSecurityContextOptions: {gmsaCredentialSpec: string, gmsaCredentialSpecName: string, hostProcess: boolean, runAsUserName: string}
      discovery.v1.Endpoint: {addresses: "[]string", conditions: discovery.v1.EndpointConditions, deprecatedTopology: "{}string", hints: discovery.v1.EndpointHints, hostname: string, nodeName: string, targetRef: core.v1.ObjectReference, zone: string}
      discovery.v1.EndpointConditions: {ready: boolean, serving: boolean, terminating: boolean}
      discovery.v1.EndpointHints: {forZones: "[]discovery.v1.ForZone"}
      discovery.v1.EndpointPort: {appProtocol: string, name: string, port: int32, protocol: string}
      discovery.v1.EndpointSlice: {addressType: string, apiVersion: string, endpoints: "[]discovery.v1.Endpoint", kind: string, metadata: meta.v1.ObjectMeta, ports: "[]discovery.v1.EndpointPort"}
      discovery.v1.ForZone: {name: string}
      events.v1.Event: {action: string, apiVersion: string, deprecatedCount: int32, deprecatedFirstTimestamp: time, deprecatedLastTimestamp: time, deprecatedSource: core.v1.EventSource, eventTime: time, kind: string, metadata: meta.v1.ObjectMeta, note: string, reason: string, regarding: core.v1.ObjectReference, related: core.v1.ObjectReference, reportingController: string, reportingInstance: string, series: events.v1.EventSeries, type: string}
      events.v1.EventSeries: {count: int32, lastObservedTime: time}
      flowcontrol.v1.ExemptPriorityLevelConfiguration: {lendablePercent: int32, nominalConcurrencyShares: int32}
      flowcontrol.v1.FlowDistinguisherMethod: {type: string}
      flowcontrol.v1.FlowSchema: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: flowcontrol.v1.FlowSchemaSpec, status: flowcontrol.v1.FlowSchemaStatus}
      flowcontrol.v1.FlowSchemaCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      flowcontrol.v1.FlowSchemaSpec: {distinguisherMethod: flowcontrol.v1.FlowDistinguisherMethod, matchingPrecedence: int32, priorityLevelConfiguration: flowcontrol.v1.PriorityLevelConfigurationReference, rules: "[]flowcontrol.v1.PolicyRulesWithSubjects"}
      flowcontrol.v1.FlowSchemaStatus: {conditions: "[]flowcontrol.v1.FlowSchemaCondition"}
      flowcontrol.v1.GroupSubject: {name: string}
      flowcontrol.v1.LimitResponse: {queuing: flowcontrol.v1.QueuingConfiguration, type: string}
      flowcontrol.v1.LimitedPriorityLevelConfiguration: {borrowingLimitPercent: int32, lendablePercent: int32, limitResponse: flowcontrol.v1.LimitResponse, nominalConcurrencyShares: int32}
      flowcontrol.v1.NonResourcePolicyRule: {nonResourceURLs: "[]string", verbs: "[]string"}
      flowcontrol.v1.PolicyRulesWithSubjects: {nonResourceRules: "[]flowcontrol.v1.NonResourcePolicyRule", resourceRules: "[]flowcontrol.v1.ResourcePolicyRule", subjects: "[]flowcontrol.v1.Subject"}
      flowcontrol.v1.PriorityLevelConfiguration: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: flowcontrol.v1.PriorityLevelConfigurationSpec, status: flowcontrol.v1.PriorityLevelConfigurationStatus}
      flowcontrol.v1.PriorityLevelConfigurationCondition: {lastTransitionTime: time, message: string, reason: string, status: string, type: string}
      flowcontrol.v1.PriorityLevelConfigurationReference: {name: string}
      flowcontrol.v1.PriorityLevelConfigurationSpec: {exempt: flowcontrol.v1.ExemptPriorityLevelConfiguration, limited: flowcontrol.v1.LimitedPriorityLevelConfiguration, type: string}
      flowcontrol.v1.PriorityLevelConfigurationStatus: {conditions: "[]flowcontrol.v1.PriorityLevelConfigurationCondition"}
      flowcontrol.v1.QueuingConfiguration: {handSize: int32, queueLengthLimit: int32, queues: int32}
      flowcontrol.v1.ResourcePolicyRule: {apiGroups: "[]string", clusterScope: boolean, namespaces: "[]string", resources: "[]string", verbs: "[]string"}
      flowcontrol.v1.ServiceAccountSubject: {name: string, namespace: string}
      flowcontrol.v1.Subject: {group: flowcontrol.v1.GroupSubject, kind: string, serviceAccount: flowcontrol.v1.ServiceAccountSubject, user: flowcontrol.v1.UserSubject}
      flowcontrol.v1.UserSubject: {name: string}
      meta.v1.Condition: {lastTransitionTime: time, message: string, observedGeneration: int64, reason: string, status: string, type: string}
      meta.v1.FieldSelectorRequirement: {key: string, operator: string, values: "[]string"}
      meta.v1.LabelSelector: {matchExpressions: "[]meta.v1.LabelSelectorRequirement", matchLabels: "{}string"}
      meta.v1.LabelSelectorRequirement: {key: string, operator: string, values: "[]string"}
      meta.v1.ManagedFieldsEntry: {apiVersion: string, fieldsType: string, fieldsV1: any, manager: string, operation: string, subresource: string, time: time}
      meta.v1.ObjectMeta: {annotations: "{}string", creationTimestamp: time, deletionGracePeriodSeconds: int64, deletionTimestamp: time, finalizers: "[]string", generateName: string, generation: int64, labels: "{}string", managedFields: "[]meta.v1.ManagedFieldsEntry", name: string, namespace: string, ownerReferences: "[]meta.v1.OwnerReference", resourceVersion: string, selfLink: string, uid: string}
      meta.v1.OwnerReference: {apiVersion: string, blockOwnerDeletion: boolean, controller: boolean, kind: string, name: string, uid: string}
      networking.v1.HTTPIngressPath: {backend: networking.v1.IngressBackend, path: string, pathType: string}
      networking.v1.HTTPIngressRuleValue: {paths: "[]networking.v1.HTTPIngressPath"}
      networking.v1.IPBlock: {cidr: string, except: "[]string"}
      networking.v1.Ingress: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: networking.v1.IngressSpec, status: networking.v1.IngressStatus}
      networking.v1.IngressBackend: {resource: core.v1.TypedLocalObjectReference, service: networking.v1.IngressServiceBackend}
      networking.v1.IngressClass: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: networking.v1.IngressClassSpec}
      networking.v1.IngressClassParametersReference: {apiGroup: string, kind: string, name: string, namespace: string, scope: string}
      networking.v1.IngressClassSpec: {controller: string, parameters: networking.v1.IngressClassParametersReference}
      networking.v1.IngressLoadBalancerIngress: {hostname: string, ip: string, ports: "[]networking.v1.IngressPortStatus"}
      networking.v1.IngressLoadBalancerStatus: {ingress: "[]networking.v1.IngressLoadBalancerIngress"}
      networking.v1.IngressPortStatus: {error: string, port: int32, protocol: string}
      networking.v1.IngressRule: {host: string, http: networking.v1.HTTPIngressRuleValue}
      networking.v1.IngressServiceBackend: {name: string, port: networking.v1.ServiceBackendPort}
      networking.v1.IngressSpec: {defaultBackend: networking.v1.IngressBackend, ingressClassName: string, rules: "[]networking.v1.IngressRule", tls: "[]networking.v1.IngressTLS"}
      networking.v1.IngressStatus: {loadBalancer: networking.v1.IngressLoadBalancerStatus}
      networking.v1.IngressTLS: {hosts: "[]string", secretName: string}
      networking.v1.NetworkPolicy: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: networking.v1.NetworkPolicySpec}
      networking.v1.NetworkPolicyEgressRule: {ports: "[]networking.v1.NetworkPolicyPort", to: "[]networking.v1.NetworkPolicyPeer"}
      networking.v1.NetworkPolicyIngressRule: {from: "[]networking.v1.NetworkPolicyPeer", ports: "[]networking.v1.NetworkPolicyPort"}
      networking.v1.NetworkPolicyPeer: {ipBlock: networking.v1.IPBlock, namespaceSelector: meta.v1.LabelSelector, podSelector: meta.v1.LabelSelector}
      networking.v1.NetworkPolicyPort: {endPort: int32, port: int-or-string, protocol: string}
      networking.v1.NetworkPolicySpec: {egress: "[]networking.v1.NetworkPolicyEgressRule", ingress: "[]networking.v1.NetworkPolicyIngressRule", podSelector: meta.v1.LabelSelector, policyTypes: "[]string"}
      networking.v1.ServiceBackendPort: {name: string, number: int32}
      node.v1.Overhead: {podFixed: "{}quantity"}
      node.v1.RuntimeClass: {apiVersion: string, handler: string, kind: string, metadata: meta.v1.ObjectMeta, overhead: node.v1.Overhead, scheduling: node.v1.Scheduling}
      node.v1.Scheduling: {nodeSelector: "{}string", tolerations: "[]core.v1.Toleration"}
      policy.v1.PodDisruptionBudget: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: policy.v1.PodDisruptionBudgetSpec, status: policy.v1.PodDisruptionBudgetStatus}
      policy.v1.PodDisruptionBudgetSpec: {maxUnavailable: int-or-string, minAvailable: int-or-string, selector: meta.v1.LabelSelector, unhealthyPodEvictionPolicy: string}
      policy.v1.PodDisruptionBudgetStatus: {conditions: "[]meta.v1.Condition", currentHealthy: int32, desiredHealthy: int32, disruptedPods: "{}time", disruptionsAllowed: int32, expectedPods: int32, observedGeneration: int64}
      rbac.v1.AggregationRule: {clusterRoleSelectors: "[]meta.v1.LabelSelector"}
      rbac.v1.ClusterRole: {aggregationRule: rbac.v1.AggregationRule, apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, rules: "[]rbac.v1.PolicyRule"}
      rbac.v1.ClusterRoleBinding: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, roleRef: rbac.v1.RoleRef, subjects: "[]rbac.v1.Subject"}
      rbac.v1.PolicyRule: {apiGroups: "[]string", nonResourceURLs: "[]string", resourceNames: "[]string", resources: "[]string", verbs: "[]string"}
      rbac.v1.Role: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, rules: "[]rbac.v1.PolicyRule"}
      rbac.v1.RoleBinding: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, roleRef: rbac.v1.RoleRef, subjects: "[]rbac.v1.Subject"}
      rbac.v1.RoleRef: {apiGroup: string, kind: string, name: string}
      rbac.v1.Subject: {apiGroup: string, kind: string, name: string, namespace: string}
      scheduling.v1.PriorityClass: {apiVersion: string, description: string, globalDefault: boolean, kind: string, metadata: meta.v1.ObjectMeta, preemptionPolicy: string, value: int32}
      storage.v1.CSIDriver: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: storage.v1.CSIDriverSpec}
      storage.v1.CSIDriverSpec: {attachRequired: boolean, fsGroupPolicy: string, podInfoOnMount: boolean, requiresRepublish: boolean, seLinuxMount: boolean, storageCapacity: boolean, tokenRequests: "[]storage.v1.TokenRequest", volumeLifecycleModes: "[]string"}
      storage.v1.CSINode: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: storage.v1.CSINodeSpec}
      storage.v1.CSINodeDriver: {allocatable: storage.v1.VolumeNodeResources, name: string, nodeID: string, topologyKeys: "[]string"}
      storage.v1.CSINodeSpec: {drivers: "[]storage.v1.CSINodeDriver"}
      storage.v1.CSIStorageCapacity: {apiVersion: string, capacity: quantity, kind: string, maximumVolumeSize: quantity, metadata: meta.v1.ObjectMeta, nodeTopology: meta.v1.LabelSelector, storageClassName: string}
      storage.v1.StorageClass: {allowVolumeExpansion: boolean, allowedTopologies: "[]core.v1.TopologySelectorTerm", apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, mountOptions: "[]string", parameters: "{}string", provisioner: string, reclaimPolicy: string, volumeBindingMode: string}
      storage.v1.TokenRequest: {audience: string, expirationSeconds: int64}
      storage.v1.VolumeAttachment: {apiVersion: string, kind: string, metadata: meta.v1.ObjectMeta, spec: storage.v1.VolumeAttachmentSpec, status: storage.v1.VolumeAttachmentStatus}
      storage.v1.VolumeAttachmentSource: {inlineVolumeSpec: core.v1.PersistentVolumeSpec, persistentVolumeName: string}
      storage.v1.VolumeAttachmentSpec: {attacher: string, nodeName: string, source: storage.v1.VolumeAttachmentSource}
      storage.v1.VolumeAttachmentStatus: {attachError: storage.v1.VolumeError, attached: boolean, attachmentMetadata: "{}string", detachError: storage.v1.VolumeError}
      storage.v1.VolumeError: {message: string, time: time}
      storage.v1.VolumeNodeResources: {count: int32}
