# Values that start with $ are filled in by `krmfn manifests`.
apiVersion: v1
kind: Namespace
metadata:
  name: $namespace
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ConfigMap
metadata: {name: krmfn, namespace: $namespace}
data: $files
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: krmfn-controller, namespace: $namespace}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: krmfn-controller}
rules:
  - {apiGroups: [krmfn.dev], resources: [members], verbs: [list, watch, patch]}
  - {apiGroups: [krmfn.dev], resources: [members/status], verbs: [patch]}
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    verbs: &keeps [get, list, watch, create, patch, delete]
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: *keeps}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: *keeps}
  # It grants owners permissions that it does not have itself.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [escalate, bind]}
  - $more_rights
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: krmfn-controller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: krmfn-controller}
subjects: [{kind: ServiceAccount, name: krmfn-controller, namespace: $namespace}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: krmfn-controller, namespace: $namespace}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [krmfn-controller]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: krmfn-controller, namespace: $namespace}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: krmfn-controller}
subjects: [{kind: ServiceAccount, name: krmfn-controller, namespace: $namespace}]
---
# Kubernetes keeps the Events of cluster-scoped objects in `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: krmfn-events, namespace: default}
rules: [{apiGroups: [""], resources: [events], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: krmfn-events, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: krmfn-events}
subjects: [{kind: ServiceAccount, name: krmfn-controller, namespace: $namespace}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: krmfn-controller, namespace: $namespace}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: krmfn-controller}
  template:
    metadata:
      labels: {app.kubernetes.io/name: krmfn-controller}
    spec:
      serviceAccountName: krmfn-controller
      containers:
        - name: krmfn
          image: $image
          args: [controller, --repo=/platform, $cluster_flag]
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 1Gi}
          securityContext: $restricted
          volumeMounts:
            - {name: platform, mountPath: /platform, readOnly: true}
            - {name: cache, mountPath: /var/cache/krmfn}
      volumes:
        - {name: platform, configMap: $mounted}
        - {name: cache, emptyDir: {sizeLimit: 256Mi}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: krmfn-webhook, namespace: $namespace}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: krmfn-webhook}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  - {apiGroups: [krmfn.dev], resources: [members], verbs: [list, watch]}
  - {apiGroups: [krm.kcl.dev], resources: [kclruns], verbs: [list, watch]}
  - {apiGroups: [""], resources: [resourcequotas, limitranges], verbs: [list]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [list]}
  # The owners of a new pod: their selectors, and whether a sidecar is meant for them.
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get]}
  - {apiGroups: [""], resources: [replicationcontrollers], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: krmfn-webhook}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: krmfn-webhook}
subjects: [{kind: ServiceAccount, name: krmfn-webhook, namespace: $namespace}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: krmfn-webhook, namespace: $namespace}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: krmfn-webhook}
  template:
    metadata:
      labels: {app.kubernetes.io/name: krmfn-webhook}
      # The functions are read at start-up, so changing them restarts the pods.
      annotations: {krmfn.dev/configs: $configs_digest}
    spec:
      serviceAccountName: krmfn-webhook
      containers:
        - name: krmfn
          image: $image
          args:
            - serve
            - --repo=/platform
            - $cluster_flag
            - --listen=:8443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - $more_flags
          ports: [{name: https, containerPort: 8443}]
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            initialDelaySeconds: 30
          lifecycle:
            # Keep serving until the API server knows that this pod is terminating.
            preStop: {sleep: {seconds: 5}}
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 2Gi}
          securityContext: $restricted
          volumeMounts:
            - {name: platform, mountPath: /platform, readOnly: true}
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: cache, mountPath: /var/cache/krmfn}
      volumes:
        - {name: platform, configMap: $mounted}
        - {name: tls, secret: {secretName: krmfn-webhook-tls}}
        - {name: cache, emptyDir: {sizeLimit: 256Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: krmfn-webhook, namespace: $namespace}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: krmfn-webhook}
---
apiVersion: v1
kind: Service
metadata: {name: krmfn-webhook, namespace: $namespace}
spec:
  selector: {app.kubernetes.io/name: krmfn-webhook}
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: krmfn, namespace: $namespace}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: krmfn-webhook, namespace: $namespace}
spec:
  secretName: krmfn-webhook-tls
  dnsNames: [$host]
  issuerRef: {name: krmfn}
  # The certificate is self-signed, so the old one must stay valid until all have the new one.
  privateKey: {rotationPolicy: Never}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: krmfn, annotations: $injection}
webhooks:
  - name: mutate.krmfn.dev
    clientConfig: $mutate
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    namespaceSelector: $not_exempt
    matchConditions: $not_routine
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"], scope: Namespaced}
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [namespaces]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: krmfn, annotations: $injection}
webhooks:
  - name: validate.krmfn.dev
    clientConfig: $validate
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    namespaceSelector: $not_exempt
    matchConditions: $not_routine
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"], scope: Namespaced}
      - apiGroups: ["", krmfn.dev, krm.kcl.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [namespaces, members, kclruns, pods/ephemeralcontainers]
      - apiGroups: ["", networking.k8s.io, rbac.authorization.k8s.io]
        apiVersions: [v1]
        operations: [DELETE]
        resources: [namespaces, resourcequotas, limitranges, networkpolicies, roles, rolebindings]
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [resourcequotas/status, namespaces/status, namespaces/finalize]
