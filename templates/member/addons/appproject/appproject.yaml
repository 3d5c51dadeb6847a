apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  # With the prefix, no member can take the name of another project.
  name: member-${namespace}
  namespace: argocd
  annotations:
    krmfn.dev/keep-namespace: "true"
spec:
  description: What ${member} may deploy to ${namespace}.
  sourceRepos: ${params.sourceRepos}
  destinations:
    - server: https://kubernetes.default.svc
      namespace: ${namespace}
  # No cluster-scoped kind, and otherwise what the owner Role may write: no guards, and no RBAC.
  clusterResourceWhitelist: []
  namespaceResourceWhitelist:
    - {group: "", kind: ConfigMap}
    - {group: "", kind: PersistentVolumeClaim}
    - {group: "", kind: Pod}
    - {group: "", kind: Secret}
    - {group: "", kind: Service}
    - {group: "", kind: ServiceAccount}
    - {group: apps, kind: Deployment}
    - {group: apps, kind: ReplicaSet}
    - {group: apps, kind: StatefulSet}
    - {group: autoscaling, kind: HorizontalPodAutoscaler}
    - {group: batch, kind: CronJob}
    - {group: batch, kind: Job}
    - {group: networking.k8s.io, kind: Ingress}
    - {group: policy, kind: PodDisruptionBudget}
