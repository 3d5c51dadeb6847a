# What the controller of this release left in a cluster, with the templates of ./repo.
# `library` was handed an existing namespace, and its last edit was refused.
apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  finalizers: [krmfn.dev/delete-namespace]
  generation: 1
  managedFields:
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accepted:
          f:allow: {}
          f:deletionPolicy: {}
          f:limits:
            .: {}
            f:default:
              .: {}
              f:cpu: {}
            f:defaultRequest:
              .: {}
              f:cpu: {}
            f:max:
              .: {}
              f:cpu: {}
            f:maxLimitRequestRatio:
              .: {}
              f:cpu: {}
            f:min:
              .: {}
              f:cpu: {}
          f:owners: {}
          f:patches: {}
          f:template: {}
        f:conditions:
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:kinds: {}
        f:observedGeneration: {}
        f:quota:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
        f:template: {}
    manager: krmfn-controller
    operation: Apply
    subresource: status
    time: '2026-12-31T15:21:35Z'
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:allow: {}
        f:deletionPolicy: {}
        f:limits:
          f:default:
            f:cpu: {}
          f:defaultRequest:
            f:cpu: {}
          f:max:
            f:cpu: {}
          f:maxLimitRequestRatio:
            f:cpu: {}
          f:min:
            f:cpu: {}
        f:owners: {}
        f:patches: {}
        f:template: {}
    manager: kubectl
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"krmfn.dev/delete-namespace": {}
    manager: OpenAPI-Generator
    operation: Update
    time: '2026-12-31T15:21:35Z'
  name: bakery
  resourceVersion: '225'
  uid: f707ba37-9260-427b-8a7e-9dc7190634ce
spec:
  allow:
  - from: velo
    ports: [http]
  deletionPolicy: Delete
  limits:
    default: {cpu: 400m}
    defaultRequest: {cpu: 100m}
    max: {cpu: 1}
    maxLimitRequestRatio: {cpu: 10}
    min: {cpu: 10m}
  owners:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: baker}
  - {kind: ServiceAccount, name: ci, namespace: velo}
  patches:
  - options: {allowNameChange: true}
    patch: 'apiVersion: v1

      kind: LimitRange

      metadata: {name: bounds}

      '
    target: {kind: LimitRange, labelSelector: krmfn.dev/member=bakery, name: mem.*, version: v1}
  template: templates/shared
status:
  accepted:
    allow:
    - from: velo
      ports: [http]
    deletionPolicy: Delete
    limits:
      default: {cpu: 400m}
      defaultRequest: {cpu: 100m}
      max: {cpu: 1}
      maxLimitRequestRatio: {cpu: 10}
      min: {cpu: 10m}
    owners:
    - {apiGroup: rbac.authorization.k8s.io, kind: User, name: baker}
    - {kind: ServiceAccount, name: ci, namespace: velo}
    patches:
    - options: {allowNameChange: true}
      patch: 'apiVersion: v1

        kind: LimitRange

        metadata: {name: bounds}

        '
      target: {kind: LimitRange, labelSelector: krmfn.dev/member=bakery, name: mem.*, version: v1}
    template: templates/shared
  conditions:
  - {lastTransitionTime: '2026-12-31T15:21:35Z', message: 6 objects in place, observedGeneration: 1, reason: Applied, status: 'True', type: Ready}
  kinds: [networking.k8s.io/v1 NetworkPolicy, rbac.authorization.k8s.io/v1 Role, rbac.authorization.k8s.io/v1 RoleBinding, v1 LimitRange, v1 Namespace, v1 ResourceQuota]
  observedGeneration: 1
  quota: {limits.cpu: '2', limits.memory: 2Gi, persistentvolumeclaims: '2', pods: '10', requests.cpu: '1', requests.memory: 1Gi, services.loadbalancers: '0', services.nodeports: '0'}
  template: shared
---
apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  generation: 2
  managedFields:
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accepted:
          f:template: {}
          f:tier: {}
        f:conditions:
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:kinds: {}
        f:observedGeneration: {}
        f:quota:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:requests.storage: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
        f:template: {}
    manager: krmfn-controller
    operation: Apply
    subresource: status
    time: '2026-12-31T15:21:35Z'
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:quota:
          f:requests.cpu: {}
        f:template: {}
        f:tier: {}
    manager: kubectl
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: library
  resourceVersion: '236'
  uid: 8342615d-9c68-4ec5-a3d3-61f71e61ad7a
spec:
  quota: {requests.cpu: 5}
  template: builtin:hardened
  tier: small
status:
  accepted: {template: 'builtin:hardened', tier: small}
  conditions:
  - {lastTransitionTime: '2026-12-31T15:21:35Z', message: 'requests.cpu is 5, above the ceiling of 4 [quota-above-ceiling]', observedGeneration: 2, reason: Refused, status: 'False', type: Ready}
  kinds: [networking.k8s.io/v1 NetworkPolicy, v1 LimitRange, v1 Namespace, v1 ResourceQuota]
  observedGeneration: 2
  quota: {limits.cpu: '1', limits.memory: 1Gi, persistentvolumeclaims: '2', pods: '5', requests.cpu: 500m, requests.memory: 512Mi, requests.storage: 5Gi, services.loadbalancers: '0', services.nodeports: '0'}
  template: builtin:hardened
---
apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  generation: 1
  managedFields:
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accepted:
          f:allow: {}
          f:annotations:
            .: {}
            f:contact: {}
          f:deletionPolicy: {}
          f:description: {}
          f:labels:
            .: {}
            f:cost-centre: {}
          f:limits:
            .: {}
            f:default:
              .: {}
              f:cpu: {}
          f:owners: {}
          f:patches: {}
          f:quota:
            .: {}
            f:requests.cpu: {}
            f:services.nodeports: {}
          f:template: {}
          f:tier: {}
        f:conditions:
          k:{"type":"Ready"}:
            .: {}
            f:lastTransitionTime: {}
            f:message: {}
            f:observedGeneration: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:kinds: {}
        f:observedGeneration: {}
        f:quota:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:secrets: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
        f:template: {}
    manager: krmfn-controller
    operation: Apply
    subresource: status
    time: '2026-12-31T15:21:34Z'
  - apiVersion: krmfn.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:allow: {}
        f:annotations:
          f:contact: {}
        f:deletionPolicy: {}
        f:description: {}
        f:labels:
          f:cost-centre: {}
        f:limits:
          f:default:
            f:cpu: {}
        f:owners: {}
        f:patches: {}
        f:quota:
          f:requests.cpu: {}
          f:services.nodeports: {}
        f:template: {}
        f:tier: {}
    manager: kubectl
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: velo
  resourceVersion: '215'
  uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4
spec:
  allow:
  - from: monitoring
    ports:
    - 9090
    - {port: 53, protocol: UDP}
  annotations: {contact: shop@velo.example}
  deletionPolicy: Keep
  description: The bike shop
  labels: {cost-centre: 0815}
  limits:
    default: {cpu: 500m}
  owners:
  - {kind: Group, name: velo-devs}
  patches:
  - patch: '- {op: add, path: /spec/hard/secrets, value: "20"}

      '
    target: {kind: ResourceQuota}
  quota: {requests.cpu: '2', services.nodeports: 1}
  template: ../../templates/shared
  tier: large
status:
  accepted:
    allow:
    - from: monitoring
      ports:
      - 9090
      - {port: 53, protocol: UDP}
    annotations: {contact: shop@velo.example}
    deletionPolicy: Keep
    description: The bike shop
    labels: {cost-centre: 0815}
    limits:
      default: {cpu: 500m}
    owners:
    - {kind: Group, name: velo-devs}
    patches:
    - patch: '- {op: add, path: /spec/hard/secrets, value: "20"}

        '
      target: {kind: ResourceQuota}
    quota: {requests.cpu: '2', services.nodeports: 1}
    template: ../../templates/shared
    tier: large
  conditions:
  - {lastTransitionTime: '2026-12-31T15:21:34Z', message: 6 objects in place, observedGeneration: 1, reason: Applied, status: 'True', type: Ready}
  kinds: [networking.k8s.io/v1 NetworkPolicy, rbac.authorization.k8s.io/v1 Role, rbac.authorization.k8s.io/v1 RoleBinding, v1 LimitRange, v1 Namespace, v1 ResourceQuota]
  observedGeneration: 1
  quota: {limits.cpu: '8', limits.memory: 8Gi, persistentvolumeclaims: '8', pods: '40', requests.cpu: '2', requests.memory: 4Gi, secrets: '20', services.loadbalancers: '0', services.nodeports: '1'}
  template: shared
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {argocd.argoproj.io/sync-options: 'Prune=confirm,Delete=confirm', krmfn.dev/allow: '[{"from": "velo", "ports": ["http"]}]', krmfn.dev/ownership: created, krmfn.dev/template: shared}
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery, kubernetes.io/metadata.name: bakery}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:argocd.argoproj.io/sync-options: {}
          f:krmfn.dev/allow: {}
          f:krmfn.dev/ownership: {}
          f:krmfn.dev/template: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '219'
  uid: 0fa0cd30-ded2-47d5-9e3c-ca2075cd9ec8
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {argocd.argoproj.io/sync-options: 'Prune=confirm,Delete=confirm', krmfn.dev/ownership: adopted, krmfn.dev/template: 'builtin:hardened', krmfn.dev/tier: small}
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: library, kubernetes.io/metadata.name: library, pod-security.kubernetes.io/audit: restricted, pod-security.kubernetes.io/enforce: restricted,
    pod-security.kubernetes.io/warn: restricted}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:argocd.argoproj.io/sync-options: {}
          f:krmfn.dev/ownership: {}
          f:krmfn.dev/template: {}
          f:krmfn.dev/tier: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
          f:pod-security.kubernetes.io/audit: {}
          f:pod-security.kubernetes.io/enforce: {}
          f:pod-security.kubernetes.io/warn: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"8342615d-9c68-4ec5-a3d3-61f71e61ad7a"}: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:krmfn.dev/ownership: {}
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: unknown
    operation: Update
    time: '2026-12-31T15:21:35Z'
  name: library
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: library, uid: 8342615d-9c68-4ec5-a3d3-61f71e61ad7a}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '229'
  uid: 13380b87-f58b-4e25-adbf-2ae8bcfe32cc
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations: {argocd.argoproj.io/sync-options: 'Prune=confirm,Delete=confirm', contact: shop@velo.example, krmfn.dev/allow: '[{"from": "monitoring", "ports": [9090, {"port": 53, "protocol": "UDP"}]}]',
    krmfn.dev/ownership: created, krmfn.dev/template: shared, krmfn.dev/tier: large, kubernetes.io/description: The bike shop}
  creationTimestamp: '2026-12-31T15:21:34Z'
  labels: {app.kubernetes.io/managed-by: krmfn, cost-centre: 0815, krmfn.dev/member: velo, kubernetes.io/metadata.name: velo}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:argocd.argoproj.io/sync-options: {}
          f:contact: {}
          f:krmfn.dev/allow: {}
          f:krmfn.dev/ownership: {}
          f:krmfn.dev/template: {}
          f:krmfn.dev/tier: {}
          f:kubernetes.io/description: {}
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:cost-centre: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '209'
  uid: 31cd0764-8f61-488b-9506-f8bc8dc34366
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
      f:spec:
        f:hard:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: member
  namespace: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '220'
  uid: bdd55cc0-95dc-4eeb-8adc-1847f3788a0e
spec:
  hard: {limits.cpu: '2', limits.memory: 2Gi, persistentvolumeclaims: '2', pods: '10', requests.cpu: '1', requests.memory: 1Gi, services.loadbalancers: '0', services.nodeports: '0'}
status: {}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: library}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"8342615d-9c68-4ec5-a3d3-61f71e61ad7a"}: {}
      f:spec:
        f:hard:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:requests.storage: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: member
  namespace: library
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: library, uid: 8342615d-9c68-4ec5-a3d3-61f71e61ad7a}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '230'
  uid: ae2c42db-16cb-48fd-aeb8-d7c2677de1e8
spec:
  hard: {limits.cpu: '1', limits.memory: 1Gi, persistentvolumeclaims: '2', pods: '5', requests.cpu: 500m, requests.memory: 512Mi, requests.storage: 5Gi, services.loadbalancers: '0', services.nodeports: '0'}
status: {}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: velo}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
      f:spec:
        f:hard:
          f:limits.cpu: {}
          f:limits.memory: {}
          f:persistentvolumeclaims: {}
          f:pods: {}
          f:requests.cpu: {}
          f:requests.memory: {}
          f:secrets: {}
          f:services.loadbalancers: {}
          f:services.nodeports: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: member
  namespace: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '210'
  uid: be5f14bd-db5f-4c6e-8a2f-5c7bc3fcbaaf
spec:
  hard: {limits.cpu: '8', limits.memory: 8Gi, persistentvolumeclaims: '8', pods: '40', requests.cpu: '2', requests.memory: 4Gi, secrets: '20', services.loadbalancers: '0', services.nodeports: '1'}
status: {}
---
apiVersion: v1
kind: LimitRange
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
      f:spec:
        f:limits: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: bounds
  namespace: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '221'
  uid: 045b0297-f20b-4d38-baa3-499c05f32b45
spec:
  limits:
  - default: {cpu: 400m, memory: 128Mi}
    defaultRequest: {cpu: 100m, memory: 64Mi}
    max: {cpu: '1', memory: 1Gi}
    maxLimitRequestRatio: {cpu: '10'}
    min: {cpu: 10m}
    type: Container
---
apiVersion: v1
kind: LimitRange
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: library}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"8342615d-9c68-4ec5-a3d3-61f71e61ad7a"}: {}
      f:spec:
        f:limits: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: member
  namespace: library
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: library, uid: 8342615d-9c68-4ec5-a3d3-61f71e61ad7a}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '231'
  uid: 4fab90e1-267e-4567-9e1b-6ef9ed546f20
spec:
  limits:
  - default: {cpu: 250m, memory: 128Mi}
    defaultRequest: {cpu: 50m, memory: 64Mi}
    max: {cpu: '1', memory: 1Gi}
    type: Container
---
apiVersion: v1
kind: LimitRange
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: velo}
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
      f:spec:
        f:limits: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: member
  namespace: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '211'
  uid: e6df3127-be5e-45cf-9bc5-c89d5cba4876
spec:
  limits:
  - default: {cpu: 500m, memory: 128Mi}
    defaultRequest: {cpu: 50m, memory: 64Mi}
    max: {cpu: '1', memory: 1Gi}
    type: Container
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  generation: 1
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery}
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
      f:spec:
        f:ingress: {}
        f:podSelector: {}
        f:policyTypes: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: member
  namespace: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '222'
  uid: 57cd3941-631c-4301-b971-7791caba5fd4
spec:
  ingress:
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: kube-system}
  - from:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: velo}
    ports:
    - {port: http, protocol: TCP}
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  generation: 1
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: library}
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"8342615d-9c68-4ec5-a3d3-61f71e61ad7a"}: {}
      f:spec:
        f:egress: {}
        f:ingress: {}
        f:podSelector: {}
        f:policyTypes: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: member
  namespace: library
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: library, uid: 8342615d-9c68-4ec5-a3d3-61f71e61ad7a}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '232'
  uid: 5da57cf7-6290-465f-b5bd-7ae1dc800eae
spec:
  egress:
  - to:
    - podSelector: {}
  - ports:
    - {port: 53, protocol: UDP}
    - {port: 53, protocol: TCP}
    to:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: kube-system}
      podSelector:
        matchLabels: {k8s-app: kube-dns}
  ingress:
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: kube-system}
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  generation: 1
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: velo}
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
      f:spec:
        f:ingress: {}
        f:podSelector: {}
        f:policyTypes: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: member
  namespace: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '212'
  uid: bcbf80e2-4b08-45e8-80ab-8da18932a264
spec:
  ingress:
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: kube-system}
  - from:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
    ports:
    - {port: 9090, protocol: TCP}
    - {port: 53, protocol: UDP}
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery}
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
      f:rules: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: owner
  namespace: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '223'
  uid: 2f1ea735-9364-4c8f-8149-43f9e2a76d0d
rules:
- apiGroups: ['']
  resources: [pods, pods/attach, pods/exec, pods/portforward, services]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: ['']
  resources: [configmaps, secrets, persistentvolumeclaims, serviceaccounts]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [apps]
  resources: [deployments, deployments/scale, replicasets, statefulsets, statefulsets/scale]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [networking.k8s.io]
  resources: [ingresses]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: ['']
  resources: [events, limitranges, namespaces, pods/log, resourcequotas]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [controllerrevisions]
  verbs: [get, list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [get, list, watch]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: velo}
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
      f:rules: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: owner
  namespace: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '213'
  uid: 682dc141-eec1-4ffe-a6a7-398a73e4690d
rules:
- apiGroups: ['']
  resources: [pods, pods/attach, pods/exec, pods/portforward, services]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: ['']
  resources: [configmaps, secrets, persistentvolumeclaims, serviceaccounts]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [apps]
  resources: [deployments, deployments/scale, replicasets, statefulsets, statefulsets/scale]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [networking.k8s.io]
  resources: [ingresses]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: ['']
  resources: [events, limitranges, namespaces, pods/log, resourcequotas]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [controllerrevisions]
  verbs: [get, list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [get, list, watch]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-31T15:21:35Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: bakery}
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"f707ba37-9260-427b-8a7e-9dc7190634ce"}: {}
      f:roleRef: {}
      f:subjects: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:35Z'
  name: owner
  namespace: bakery
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: bakery, uid: f707ba37-9260-427b-8a7e-9dc7190634ce}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '224'
  uid: acbde22e-e2f6-41bb-b12f-1d4610dd7df6
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: owner}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: baker}
- {kind: ServiceAccount, name: ci, namespace: velo}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-31T15:21:34Z'
  labels: {app.kubernetes.io/managed-by: krmfn, krmfn.dev/member: velo}
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/managed-by: {}
          f:krmfn.dev/member: {}
        f:ownerReferences:
          k:{"uid":"2858d8b1-8783-44f3-aa65-f06b6fa36fdf"}: {}
          k:{"uid":"35a32e06-41f9-4de1-a814-096fd9e02fd4"}: {}
      f:roleRef: {}
      f:subjects: {}
    manager: krmfn-controller
    operation: Apply
    time: '2026-12-31T15:21:34Z'
  name: owner
  namespace: velo
  ownerReferences:
  - {apiVersion: krmfn.dev/v1alpha1, controller: true, kind: Member, name: velo, uid: 35a32e06-41f9-4de1-a814-096fd9e02fd4}
  - {apiVersion: v1, kind: Namespace, name: kube-system, uid: 2858d8b1-8783-44f3-aa65-f06b6fa36fdf}
  resourceVersion: '214'
  uid: c37bf9d0-0e29-4ec3-bae0-72ec0bed54a7
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: owner}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: velo-devs}
