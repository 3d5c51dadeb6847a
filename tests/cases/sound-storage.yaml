# Claims, volumes and the storage group's kinds, which between them set every field.
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: restored}
  spec:
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    storageClassName: fast
    volumeAttributesClassName: gold
    volumeMode: Filesystem
    volumeName: data
    selector: {matchLabels: {tier: fast}}
    resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
    dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
    dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}

- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: cloned}
  spec:
    accessModes: [ReadWriteOncePod]
    resources: {requests: {storage: 1Gi}}
    dataSource: {kind: PersistentVolumeClaim, name: data}

- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: populated}
  spec:
    accessModes: [ReadWriteMany]
    resources: {requests: {storage: 1Gi}}
    dataSourceRef: {apiGroup: example.com, kind: Backup, name: monday, namespace: backups}

- &volume
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec:
    <<: &size {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
    storageClassName: fast
    volumeAttributesClassName: gold
    volumeMode: Block
    persistentVolumeReclaimPolicy: Delete
    mountOptions: [noatime]
    claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, name: data, namespace: default}
    csi: &csi
      driver: disk.example.com
      volumeHandle: vol-1
      volumeAttributes: {a: b}
      controllerExpandSecretRef: &secret {name: disks, namespace: storage}
      controllerPublishSecretRef: *secret
      nodeExpandSecretRef: *secret
      nodePublishSecretRef: *secret
      nodeStageSecretRef: *secret

- <<: *volume
  spec:
    <<: *size
    local: {path: /mnt/data, fsType: ext4}
    nodeAffinity:
      required:
        nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]
            matchFields: [{key: metadata.name, operator: In, values: [node-1]}]

- {<<: *volume, spec: {<<: *size, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /data, type: Directory}}}
- {<<: *volume, spec: {<<: *size, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}}
- {<<: *volume, spec: {<<: *size, azureDisk: {diskName: d, diskURI: "https://disks.example/d.vhd"}}}
- {<<: *volume, spec: {<<: *size, azureFile: {secretName: azure, secretNamespace: storage, shareName: share}}}
- {<<: *volume, spec: {<<: *size, cephfs: {monitors: [10.0.0.1], secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, cinder: {volumeID: vol-1, secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}}
- {<<: *volume, spec: {<<: *size, flexVolume: {driver: example/lvm, options: {size: 1G}, secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, flocker: {datasetUUID: "1"}}}
- {<<: *volume, spec: {<<: *size, gcePersistentDisk: {pdName: data}}}
- {<<: *volume, spec: {<<: *size, glusterfs: {endpoints: gluster, endpointsNamespace: storage, path: data}}}
- {<<: *volume, spec: {<<: *size, nfs: {server: nfs.example, path: /data}}}
- {<<: *volume, spec: {<<: *size, photonPersistentDisk: {pdID: disk-1}}}
- {<<: *volume, spec: {<<: *size, portworxVolume: {volumeID: vol-1}}}
- {<<: *volume, spec: {<<: *size, quobyte: {registry: "a.example:7861", volume: data}}}
- {<<: *volume, spec: {<<: *size, rbd: {monitors: [10.0.0.1], image: data, secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, scaleIO: {gateway: "https://disks.example", system: racks, volumeName: data, secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, storageos: {volumeName: data, volumeNamespace: default, secretRef: *secret}}}
- {<<: *volume, spec: {<<: *size, vsphereVolume: {volumePath: "[store] data.vmdk"}}}

- <<: *volume
  spec:
    <<: *size
    iscsi:
      targetPortal: 10.0.0.1:3260
      iqn: eui.02004567A425678D
      initiatorName: naa.52004567BA64678D52004567BA64678D
      lun: 1
      chapAuthSession: true
      secretRef: *secret

- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: disk.example.com/ssd
  parameters: {type: ssd}
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowVolumeExpansion: true
  mountOptions: [noatime]
  allowedTopologies:
    - matchLabelExpressions: [{key: zone, values: [a, b]}, {key: rack, values: ["1"]}]
    - matchLabelExpressions: [{key: zone, values: [c]}]

- apiVersion: storage.k8s.io/v1
  kind: VolumeAttributesClass
  metadata: {name: gold}
  driverName: disk.example.com
  parameters: {iops: "3000"}

- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: disk.example.com}
  spec:
    attachRequired: true
    podInfoOnMount: true
    requiresRepublish: true
    seLinuxMount: true
    storageCapacity: true
    fsGroupPolicy: File
    nodeAllocatableUpdatePeriodSeconds: 60
    volumeLifecycleModes: [Persistent, Ephemeral]
    tokenRequests: [{audience: vault, expirationSeconds: 3600}, {audience: ""}]

- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: node-1}
  spec:
    drivers:
      - {name: disk.example.com, nodeID: node-1, allocatable: {count: 16}, topologyKeys: [example.com/zone, rack]}
      - {name: file.example.com, nodeID: node-1}

- apiVersion: storage.k8s.io/v1
  kind: CSIStorageCapacity
  metadata: {name: zone-a}
  storageClassName: fast
  capacity: 1Ti
  maximumVolumeSize: 100Gi
  nodeTopology: {matchLabels: {zone: a}}

- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: named}
  spec: {attacher: disk.example.com, nodeName: node-1, source: {persistentVolumeName: data}}

- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: inline}
  spec:
    attacher: disk.example.com
    nodeName: node-1
    source:
      inlineVolumeSpec:
        accessModes: [ReadWriteOnce]
        persistentVolumeReclaimPolicy: Retain
        volumeMode: Filesystem
        csi: {driver: disk.example.com, volumeHandle: vol-1}
