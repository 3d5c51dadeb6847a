# Pods and workloads that between them set every field. Kubernetes 1.34 takes each as it is, and an
# older version takes it without the fields that it does not know.
- apiVersion: v1
  kind: Pod
  metadata:
    name: settings
    labels: {app: shop, track: stable}
    annotations:
      controller.kubernetes.io/pod-deletion-cost: "10"
      container.apparmor.security.beta.kubernetes.io/app: localhost/shop
      container.seccomp.security.alpha.kubernetes.io/app: localhost/shop.json
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
      scheduler.alpha.kubernetes.io/tolerations: '[{"key": "pool", "operator": "Exists"}]'
  spec:
    activeDeadlineSeconds: 600
    automountServiceAccountToken: false
    enableServiceLinks: false
    hostname: shop
    subdomain: members
    setHostnameAsFQDN: true
    shareProcessNamespace: true
    restartPolicy: OnFailure
    schedulerName: default-scheduler
    schedulingGates: [{name: example.com/quota}]
    readinessGates: [{conditionType: example.com/ready}]
    imagePullSecrets: [{name: registry}]
    os: {name: linux}
    dnsPolicy: None
    dnsConfig:
      nameservers: [10.0.0.10, "2001:db8::1", 10.0.0.11]
      searches: [shop.example, example.]
      options: [{name: ndots, value: "2"}]
    hostAliases: [{ip: 10.0.0.5, hostnames: [db.example]}]
    securityContext:
      fsGroup: 2000
      fsGroupChangePolicy: OnRootMismatch
      runAsUser: 1000
      runAsGroup: 1000
      runAsNonRoot: true
      supplementalGroups: [3000]
      supplementalGroupsPolicy: Strict
      seLinuxChangePolicy: Recursive
      seLinuxOptions: {level: "s0:c1", role: object_r, type: container_t, user: system_u}
      seccompProfile: {type: RuntimeDefault}
      appArmorProfile: {type: RuntimeDefault}
      sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shm_rmid_forced, value: "1"}]
    containers:
      - name: app
        image: images.example/shop:1
        securityContext:
          allowPrivilegeEscalation: false
          privileged: false
          procMount: Default
          readOnlyRootFilesystem: true
          runAsUser: 1001
          runAsGroup: 1001
          capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
          seccompProfile: {type: Localhost, localhostProfile: shop.json}
          appArmorProfile: {type: Localhost, localhostProfile: shop}

- apiVersion: v1
  kind: Pod
  metadata:
    name: placed
    labels: {app: shop, track: stable, tenant: blue}
  spec:
    nodeSelector: {example.com/pool: general}
    tolerations:
      - {key: pool, operator: Equal, value: general, effect: NoExecute, tolerationSeconds: 60}
      - {operator: Exists}
    topologySpreadConstraints:
      - maxSkew: 1
        minDomains: 2
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
        labelSelector: {matchLabels: {app: shop}}
        matchLabelKeys: [track]
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
    affinity: &affinity
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - {key: pool, operator: In, values: [general]}
                - {key: cores, operator: Gt, values: ["4"]}
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 10
            preference:
              matchExpressions:
                - {key: spot, operator: DoesNotExist}
                - {key: disk, operator: NotIn, values: [slow]}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            namespaces: [default]
            namespaceSelector: {matchLabels: {team: shop}}
            labelSelector:
              matchLabels: {app: shop}
              matchExpressions: [{key: tier, operator: Exists}]
            matchLabelKeys: [track]
            mismatchLabelKeys: [tenant]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector: {matchExpressions: [{key: app, operator: In, values: [shop]}]}
              matchLabelKeys: [track]
    containers: &containers [{name: app, image: images.example/shop:1}]

- apiVersion: v1
  kind: Pod
  metadata:
    name: on-the-host
    annotations: {kubernetes.io/config.mirror: abc}
  spec:
    nodeName: node-1
    hostNetwork: true
    hostPID: true
    hostIPC: true
    dnsPolicy: ClusterFirstWithHostNet
    initContainers:
      - {name: setup, image: images.example/setup:1, ports: [{containerPort: 80, hostPort: 80}]}
    containers:
      - name: app
        image: images.example/shop:1
        ports:
          - {name: http, containerPort: 80, hostPort: 80, protocol: TCP}
          - {containerPort: 80, protocol: UDP, hostIP: 10.0.0.5}
        securityContext: {privileged: true}
        volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
    volumes: [{name: root, hostPath: {path: /var/lib, type: Directory}}]

- apiVersion: v1
  kind: Pod
  metadata: {name: sized}
  spec:
    restartPolicy: Never
    resources: &pod-resources
      requests: {cpu: "2", memory: 1Gi}
      limits: {cpu: "4", memory: 2Gi, hugepages-2Mi: 8Mi}
    resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nics}]
    initContainers:
      - {name: setup, image: images.example/setup:1, resources: {limits: {cpu: "2"}}}
    containers: &sized
      - name: app
        image: images.example/shop:1
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        resources:
          claims: [{name: gpu, request: first}, {name: nic}]
          requests: {cpu: 500m, memory: 256Mi, ephemeral-storage: 1Gi, example.com/gpu: 1}
          limits: {cpu: "1", memory: 512Mi, hugepages-2Mi: 4Mi, example.com/gpu: 1}
      - {name: helper, image: images.example/helper:1, resources: {limits: {memory: 512Mi}}}

- apiVersion: v1
  kind: PodTemplate
  metadata: {name: windows}
  template:
    metadata: {labels: {app: shop}}
    spec:
      os: {name: windows}
      hostNetwork: true
      serviceAccountName: shop
      serviceAccount: shop
      priorityClassName: high
      priority: 1000
      preemptionPolicy: Never
      runtimeClassName: windows
      overhead: {cpu: 250m, memory: 120Mi}
      securityContext:
        runAsNonRoot: true
        windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}
      initContainers: [{name: setup, image: images.example/setup:1}]
      containers:
        - name: app
          image: images.example/shop:1
          securityContext:
            windowsOptions:
              hostProcess: true
              gmsaCredentialSpec: "{}"
              gmsaCredentialSpecName: shop
              runAsUserName: ContainerUser

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: probed}
  spec:
    replicas: 2
    paused: false
    minReadySeconds: 5
    progressDeadlineSeconds: 100
    revisionHistoryLimit: 3
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0%}}
    selector: &selector
      matchLabels: {app: shop}
      matchExpressions: [{key: track, operator: In, values: [stable]}]
    template:
      metadata: &labelled {labels: {app: shop, track: stable}}
      spec:
        terminationGracePeriodSeconds: 60
        hostnameOverride: shop.example
        initContainers:
          - {name: setup, image: images.example/setup:1, command: [sh], args: [-c, "true"]}
          - name: proxy
            image: images.example/proxy:1
            restartPolicy: Always
            resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
            startupProbe: {tcpSocket: {port: 15000, host: localhost}, successThreshold: 1}
            lifecycle: {preStop: {tcpSocket: {port: admin}}}
        containers:
          - name: app
            image: images.example/shop:1
            imagePullPolicy: Always
            workingDir: /srv
            stdin: true
            stdinOnce: true
            tty: true
            terminationMessagePath: /tmp/end
            terminationMessagePolicy: FallbackToLogsOnError
            restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
            resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
            ports: [{name: http, containerPort: 8080, hostPort: 80}, {name: grpc, containerPort: 9090}]
            livenessProbe:
              httpGet: {path: /live, port: http, scheme: HTTPS, host: a, httpHeaders: [{name: X-Probe, value: live}]}
              initialDelaySeconds: 5
              timeoutSeconds: 2
              periodSeconds: 5
              failureThreshold: 2
              terminationGracePeriodSeconds: 10
            readinessProbe: {grpc: {port: 9090, service: shop}, successThreshold: 2}
            startupProbe: {exec: {command: ["true"]}}
            lifecycle:
              postStart: {httpGet: {port: 8080}}
              preStop: {sleep: {seconds: 5}}
              stopSignal: SIGUSR1

- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: configured}
  spec:
    replicas: 1
    minReadySeconds: 1
    selector: {matchLabels: {app: shop}}
    template:
      metadata: *labelled
      spec:
        containers:
          - name: app
            image: images.example/shop:1
            envFrom:
              - {prefix: SHOP_, configMapRef: {name: shop, optional: true}}
              - {secretRef: {name: shop, optional: false}}
            env:
              - {name: MODE, value: fast}
              - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
              - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
              - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
              - {name: COLOUR, valueFrom: {configMapKeyRef: {name: shop, key: colour, optional: true}}}
              - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token, optional: true}}}
            volumeMounts:
              - {name: conf, mountPath: /conf, readOnly: true, recursiveReadOnly: Enabled, subPath: a/b}
              - {name: scratch, mountPath: /tmp, subPathExpr: $(MODE), mountPropagation: HostToContainer}
            volumeDevices: [{name: raw, devicePath: /dev/raw}, {name: fresh, devicePath: /dev/fresh}]
        volumes:
          - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
          - {name: raw, persistentVolumeClaim: {claimName: raw, readOnly: true}}
          - name: conf
            configMap: {name: shop, defaultMode: 288, optional: true, items: [{key: a, path: a, mode: 256}]}
          - name: fresh
            ephemeral:
              volumeClaimTemplate:
                metadata: {labels: {app: shop}, annotations: {note: fresh}}
                spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}

- apiVersion: v1
  kind: Pod
  metadata: {name: projected}
  spec:
    hostUsers: false
    containers:
      - name: app
        image: images.example/shop:1
        securityContext: {procMount: Unmasked}
        volumeMounts: [{name: model, mountPath: /model}, {name: all, mountPath: /all}]
    volumes:
      - {name: model, image: {reference: images.example/model:1, pullPolicy: IfNotPresent}}
      - {name: keys, secret: {secretName: shop, defaultMode: 256, optional: true, items: [{key: a, path: a}]}}
      - {name: claimed, persistentVolumeClaim: {claimName: data}}
      - name: fresh
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      - name: facts
        downwardAPI:
          defaultMode: 292
          items:
            - {path: labels, mode: 256, fieldRef: {fieldPath: metadata.labels}}
            - {path: memory, resourceFieldRef: {containerName: app, resource: requests.memory, divisor: 1Mi}}
      - name: all
        projected:
          defaultMode: 292
          sources:
            - secret: {name: shop, optional: true, items: [{key: a, path: a}]}
            - configMap: {name: shop, optional: true, items: [{key: b, path: b}]}
            - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: metadata.name}}]}
            - serviceAccountToken: {path: token, audience: shop, expirationSeconds: 3600}
            - clusterTrustBundle: {path: roots, signerName: example.com/id, labelSelector: {matchLabels: {a: b}}}
            - podCertificate: {signerName: example.com/id, keyType: ED25519, credentialBundlePath: id}

- apiVersion: v1
  kind: ReplicationController
  metadata: {name: attached}
  spec:
    replicas: 1
    minReadySeconds: 1
    selector: {app: shop}
    template:
      metadata: *labelled
      spec:
        containers: *containers
        volumes:
          - {name: a, awsElasticBlockStore: {volumeID: vol-1, partition: 1, fsType: ext4, readOnly: true}}
          - name: b
            azureDisk: {diskName: d, diskURI: "https://disks.example/d.vhd", cachingMode: None, kind: Shared}
          - {name: c, azureDisk: {diskName: d, diskURI: /subscriptions/1/disks/d, kind: Managed}}
          - {name: d, azureFile: {secretName: azure, shareName: share}}
          - {name: e, cephfs: {monitors: [10.0.0.1], path: /, user: admin, secretFile: /k, secretRef: {name: ceph}}}
          - {name: f, cinder: {volumeID: vol-1, secretRef: {name: cinder}}}
          - {name: g, csi: {driver: disk.example.com, volumeAttributes: {a: b}, nodePublishSecretRef: {name: csi}}}
          - {name: h, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}
          - {name: i, fc: {wwids: ["3600508b400105e21"]}}
          - {name: j, flexVolume: {driver: example/lvm, options: {size: 1G}, secretRef: {name: flex}}}
          - {name: k, flocker: {datasetName: data}}
          - {name: l, gcePersistentDisk: {pdName: data, partition: 1, readOnly: true}}

- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: attached}
  spec:
    minReadySeconds: 1
    revisionHistoryLimit: 2
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
    selector: {matchLabels: {app: shop}}
    template:
      metadata: *labelled
      spec:
        containers: *containers
        volumes:
          - {name: a, gitRepo: {repository: "https://git.example/shop", revision: main, directory: shop}}
          - {name: b, glusterfs: {endpoints: gluster, path: data}}
          - name: c
            iscsi:
              targetPortal: 10.0.0.1:3260
              portals: [10.0.0.2:3260]
              iqn: iqn.2001-04.com.example:storage
              initiatorName: iqn.2001-04.com.example:node
              iscsiInterface: default
              lun: 1
              chapAuthDiscovery: true
              chapAuthSession: true
              secretRef: {name: chap}
          - {name: d, nfs: {server: nfs.example, path: /data, readOnly: true}}
          - {name: e, photonPersistentDisk: {pdID: disk-1}}
          - {name: f, portworxVolume: {volumeID: vol-1}}
          - {name: g, quobyte: {registry: "a.example:7861,b.example:7861", volume: data, tenant: t, user: u, group: g}}
          - {name: h, rbd: {monitors: [10.0.0.1], image: data, pool: rbd, keyring: /k, user: u, secretRef: {name: ceph}}}
          - {name: i, scaleIO: {gateway: "https://disks.example", system: racks, volumeName: data, secretRef: {name: s}}}
          - {name: j, storageos: {volumeName: data, volumeNamespace: default, secretRef: {name: s}}}
          - {name: k, vsphereVolume: {volumePath: "[store] data.vmdk", storagePolicyID: "1", storagePolicyName: gold}}

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: placed}
  spec:
    strategy: {type: Recreate}
    selector: *selector
    template:
      metadata:
        labels: {app: shop, track: stable, tenant: blue}
        annotations:
          container.apparmor.security.beta.kubernetes.io/app: runtime/default
          seccomp.security.alpha.kubernetes.io/pod: unconfined
      spec:
        restartPolicy: Always
        affinity: *affinity
        securityContext: {appArmorProfile: {type: RuntimeDefault}, seccompProfile: {type: Unconfined}}
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: shop}}, matchLabelKeys: [track]}
        resources: *pod-resources
        resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nics}]
        containers: *sized

- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 3
    serviceName: members
    minReadySeconds: 1
    revisionHistoryLimit: 2
    podManagementPolicy: Parallel
    ordinals: {start: 1}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 2}}
    selector: *selector
    template:
      metadata:
        labels: {app: shop, track: stable}
        annotations: {container.apparmor.security.beta.kubernetes.io/db: unconfined}
      spec:
        restartPolicy: Always
        hostname: db
        subdomain: members
        containers:
          - name: db
            image: images.example/db:1
            volumeMounts: [{name: data, mountPath: /data}, {name: conf, mountPath: /conf}]
            volumeDevices: [{name: raw, devicePath: /dev/raw}]
        volumes: [{name: conf, configMap: {name: db}}, {name: data, configMap: {name: replaced}}]
    volumeClaimTemplates:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, labels: {app: shop}, annotations: {note: data}}
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: fast
          selector: {matchLabels: {tier: fast}}
          dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
          resources: {requests: {storage: 1Gi}}
      - metadata: {name: raw}
        spec: {accessModes: [ReadWriteOncePod], volumeMode: Block, resources: {requests: {storage: 1Gi}}}

- apiVersion: apps/v1
  kind: ControllerRevision
  metadata: {name: db-1}
  revision: 1
  data: {spec: {replicas: 1}}

- apiVersion: batch/v1
  kind: Job
  metadata: {name: indexed}
  spec: &indexed
    completionMode: Indexed
    completions: 10
    parallelism: 2
    backoffLimit: 4
    backoffLimitPerIndex: 1
    maxFailedIndexes: 2
    activeDeadlineSeconds: 600
    ttlSecondsAfterFinished: 60
    suspend: true
    managedBy: example.com/queue
    podReplacementPolicy: Failed
    successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}, {succeededCount: 9}]}
    podFailurePolicy:
      rules:
        - {action: FailIndex, onExitCodes: {containerName: app, operator: In, values: [1, 42]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template:
      metadata: *labelled
      spec: {restartPolicy: Never, containers: *containers}

- apiVersion: batch/v1
  kind: Job
  metadata: {name: selected}
  spec:
    manualSelector: true
    selector: *selector
    template:
      metadata: *labelled
      spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 60, containers: *containers}

- apiVersion: batch/v1
  kind: Job
  metadata: {name: labelled}
  spec:
    selector: {matchLabels: {job-name: labelled}}
    template:
      metadata: {labels: {job-name: labelled, batch.kubernetes.io/job-name: labelled}}
      spec: {restartPolicy: Never, containers: *containers}

- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly}
  spec:
    schedule: 30 2 * * mon-fri
    timeZone: Europe/Zurich
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 1
    failedJobsHistoryLimit: 1
    suspend: false
    jobTemplate: {metadata: *labelled, spec: *indexed}

- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: shop}
  spec:
    scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: shop}
    minReplicas: 2
    maxReplicas: 5
    targetCPUUtilizationPercentage: 80

- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: shop}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
    minReplicas: 2
    maxReplicas: 5
    behavior:
      scaleUp: {selectPolicy: Max, tolerance: 50m, policies: [{type: Percent, value: 100, periodSeconds: 15}]}
      scaleDown: {stabilizationWindowSeconds: 300, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      - type: ContainerResource
        containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}
      - type: Pods
        pods: {metric: {name: requests, selector: *selector}, target: {type: AverageValue, averageValue: 1k}}
      - type: Object
        object:
          describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
          metric: {name: hits}
          target: {type: Value, value: 10k}
      - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}

- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: at-least}
  spec: {minAvailable: 50%, selector: *selector, unhealthyPodEvictionPolicy: AlwaysAllow}

- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: at-most}
  spec: {maxUnavailable: 1}
