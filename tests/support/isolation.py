"""Objects that reach past a member's namespace, and their likenesses that do not."""

from support import claim, thing, workload

RBAC = "rbac.authorization.k8s.io"
GATEWAY = "gateway.networking.k8s.io/v1"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def custom(kind, api_version, metadata=None, **spec):
    return thing(kind, api_version=api_version, metadata=metadata or {}, spec=spec)


def pod(container=None, **spec):
    return workload(container=container, pod=spec)


def secured(**context):
    return pod({"securityContext": context})


def rollout(container=None, replicas=1, **spec):
    template = pod(container, **spec)["spec"]
    return custom("Rollout", "argoproj.io/v1alpha1", replicas=replicas, **template)


def avoiding(when=REQUIRED, **term):
    term |= {"topologyKey": "kubernetes.io/hostname", "labelSelector": {}}
    entry = term if when == REQUIRED else {"weight": 1, "podAffinityTerm": term}
    return pod(affinity={"podAntiAffinity": {when: [entry]}})


def service(annotations=None, **spec):
    metadata = {"annotations": annotations or {}}
    return thing("Service", metadata=metadata, spec={"ports": [{"port": 80}], **spec})


def alias(name):
    return service(type="ExternalName", externalName=name)


def endpoints(address, family="IPv4"):
    entries = [{"addresses": [address]}]
    return thing(
        "EndpointSlice", api_version="discovery.k8s.io/v1", addressType=family, endpoints=entries
    )


BACKEND = {"service": {"name": "a", "port": {"number": 80}}}


def ingress(host="shop.example", annotations=None, **spec):
    paths = [{"path": "/", "pathType": "Prefix", "backend": BACKEND}]
    rule = {"http": {"paths": paths}} | ({"host": host} if host else {})
    metadata = {"annotations": annotations or {}}
    return thing("Ingress", metadata=metadata, spec={"rules": [rule], **spec})


def http_route(*hostnames, **parent):
    spec = {"hostnames": list(hostnames)} if hostnames else {}
    return custom("HTTPRoute", GATEWAY, parentRefs=[{"name": "public", **parent}], **spec)


def virtual_service(*hosts, **spec):
    return custom("VirtualService", "networking.istio.io/v1", hosts=list(hosts), **spec)


def readers(name, kind="Group"):
    view = {"apiGroup": RBAC, "kind": "ClusterRole", "name": "view"}
    return thing("RoleBinding", roleRef=view, subjects=[{"kind": kind, "name": name}])


def role(group, resource, *verbs):
    rule = {"apiGroups": [group], "resources": [resource], "verbs": list(verbs)}
    return thing("Role", rules=[rule])


def cilium(**spec):
    return custom("CiliumNetworkPolicy", "cilium.io/v2", endpointSelector={}, **spec)


def calico(**rule):
    return custom("NetworkPolicy", "projectcalico.org/v3", ingress=[rule])


def antrea(action, peer):
    rules = [{"action": action, "from": [peer]}]
    return custom("NetworkPolicy", "crd.antrea.io/v1beta1", ingress=rules)


def application(project, namespace):
    destination = {"name": "in-cluster", "namespace": namespace}
    return custom("Application", "argoproj.io/v1alpha1", project=project, destination=destination)


def flux(**spec):
    return custom("Kustomization", "kustomize.toolkit.fluxcd.io/v1", **spec)


def monitor(**selector):
    return custom("ServiceMonitor", "monitoring.coreos.com/v1", namespaceSelector=selector)


def grant(kind):
    entries = {"from": [{"kind": kind, "namespace": "edge"}], "to": [{"kind": "Secret"}]}
    return custom("ReferenceGrant", "gateway.networking.k8s.io/v1beta1", **entries)


def copied(annotations):
    return thing("ConfigMap", metadata={"annotations": annotations})


NGINX = "nginx.ingress.kubernetes.io/"
REFLECTION = "reflector.v1.k8s.emberstack.com/reflection-auto-"
PRIVILEGED = {"name": "app", "image": "a", "securityContext": {"privileged": True}}
OF_NAMESPACE = "k8s:io.kubernetes.pod.namespace"

# By rule, in the namespace velo. An entry is an object, or a list that does it together.
OVERREACHING = {
    "host-access": [
        pod(hostNetwork=True),
        pod(hostPID=True),
        secured(privileged=True),
        secured(capabilities={"add": ["SYS_ADMIN"]}),
        pod(initContainers=[PRIVILEGED | {"name": "first"}]),
        pod({"ports": [{"containerPort": 80, "hostPort": 80}]}),
        pod(volumes=[{"name": "root", "hostPath": {"path": "/"}}]),
        pod(securityContext={"seccompProfile": {"type": "Unconfined"}}),
        workload("CronJob", pod={"hostIPC": True}),
        workload(pod={"hostIPC": True}, replicas=0),
        thing("PodTemplate", template={"spec": {"containers": [PRIVILEGED]}}),
        rollout(hostNetwork=True),
        custom(
            "ScaledJob",
            "keda.sh/v1alpha1",
            jobTargetRef={"template": {"spec": {"containers": [PRIVILEGED]}}},
        ),
        custom("Task", "tekton.dev/v1", steps=[PRIVILEGED]),
        custom("Workflow", "argoproj.io/v1alpha1", templates=[{"container": PRIVILEGED}]),
        custom("Prometheus", "monitoring.coreos.com/v1", hostNetwork=True),
    ],
    "system-priority": [
        pod(priorityClassName="system-node-critical"),
        custom("Cluster", "postgresql.cnpg.io/v1", priorityClassName="system-cluster-critical"),
    ],
    "node-placement": [
        pod(nodeName="control-1"),
        pod(tolerations=[{"operator": "Exists"}]),
        pod(tolerations=[{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}]),
        avoiding(namespaceSelector={}),
        avoiding(namespaces=["cafe"]),
    ],
    "foreign-volume": [
        claim(volumeName="cafe-orders"),
        claim(selector={"matchLabels": {"team": "cafe"}}),
        claim(dataSourceRef={"kind": "PersistentVolumeClaim", "name": "a", "namespace": "cafe"}),
        pod(volumes=[{"name": "share", "nfs": {"server": "files.example", "path": "/cafe"}}]),
    ],
    "external-ip": [
        service(externalIPs=["192.0.2.10"]),
        custom("Gateway", GATEWAY, addresses=[{"value": "192.0.2.10"}]),
        role("", "services/status", "patch"),
    ],
    "foreign-backend": [
        [alias("till.cafe.svc.cluster.local."), ingress()],
        [alias("localhost"), ingress()],
        endpoints("10.244.1.7"),
        role("discovery.k8s.io", "*", "create"),
        endpoints("fd00::7", "IPv6"),
        thing("Endpoints", subsets=[{"addresses": [{"ip": "172.20.0.9"}]}]),
    ],
    "any-hostname": [
        ingress(None),
        thing("Ingress", spec={"defaultBackend": BACKEND}),
        ingress(None, {"alb.ingress.kubernetes.io/group.name": "all"}, ingressClassName="alb"),
        http_route(namespace="edge"),
        virtual_service("*", gateways=["edge/public"]),
        custom("IngressRoute", "traefik.io/v1alpha1", routes=[{"match": "PathPrefix(`/`)"}]),
    ],
    "ingress-snippet": [
        ingress(annotations={f"{NGINX}configuration-snippet": "return 204;"}),
        ingress(annotations={"nginx.org/server-snippets": "return 204;"}),
    ],
    "open-to-everyone": [
        readers("system:authenticated"),
        readers("system:unauthenticated"),
        readers("system:serviceaccounts"),
        readers("system:serviceaccounts:cafe"),
        readers("system:anonymous", "User"),
    ],
    "other-network-policy": [
        cilium(ingress=[{"fromEntities": ["all"]}]),
        cilium(ingress=[{"toPorts": [{"ports": [{"port": "80"}]}]}]),
        cilium(ingress=[{"fromEndpoints": [{"matchLabels": {OF_NAMESPACE: "cafe"}}]}]),
        cilium(ingress=[{"fromEndpoints": [{"matchLabels": {"reserved:world": ""}}]}]),
        cilium() | {"specs": [{"ingress": [{"fromCIDR": ["0.0.0.0/0"]}]}]},
        role("cilium.io", "*", "*"),
        calico(action="Allow"),
        calico(action="Allow", source={"selector": "all()", "namespaceSelector": "all()"}),
        antrea("Allow", {"namespaceSelector": {}}),
        custom("ApplicationNetworkPolicy", "networking.k8s.aws/v1alpha1", ingress=[{}]),
    ],
    "controller-rights": [
        application("default", "velo"),
        application("velo", "kube-system"),
        custom(
            "ApplicationSet",
            "argoproj.io/v1alpha1",
            template={"spec": application("velo", "{{path}}")["spec"]},
        ),
        flux(path="./"),
        custom("HelmChart", "helm.cattle.io/v1", chart="a"),
        custom("PolicyException", "kyverno.io/v2", exceptions=[]),
    ],
    "foreign-reference": [
        flux(serviceAccountName="deployer", sourceRef={"name": "a", "namespace": "cafe"}),
        monitor(any=True),
        monitor(matchNames=["velo", "cafe"]),
        grant("HTTPRoute"),
        ingress(annotations={f"{NGINX}auth-secret": "cafe/users"}),
        copied({f"{REFLECTION}enabled": "true"}),
        virtual_service("till.cafe.svc.cluster.local"),
    ],
}

ORDINARY = [
    secured(runAsUser=0, privileged=False, capabilities={"add": ["NET_BIND_SERVICE"]}),
    pod(hostNetwork=False, priorityClassName="batch", runtimeClassName="gvisor"),
    pod(nodeSelector={"pool": "gpu"}, tolerations=[{"key": "gpu", "operator": "Exists"}]),
    pod(volumes=[{"name": "keys", "csi": {"driver": "secrets-store.csi.k8s.io"}}]),
    avoiding(),
    avoiding(namespaceSelector={"matchLabels": {"kubernetes.io/metadata.name": "velo"}}),
    avoiding("preferredDuringSchedulingIgnoredDuringExecution", namespaceSelector={}),
    rollout(),
    custom(
        "Service", "serving.knative.dev/v1", template={"spec": {"containers": [{"image": "a"}]}}
    ),
    custom("Policy", "kyverno.io/v1", rules=[{"pattern": {"spec": {"hostNetwork": "!true"}}}]),
    claim(dataSource={"kind": "PersistentVolumeClaim", "name": "a"}),
    alias("till.cafe.svc.cluster.local"),
    [alias("files.example"), ingress()],
    [alias("shop.velo.svc"), ingress()],
    endpoints("203.0.113.5"),
    ingress(defaultBackend=BACKEND, annotations={f"{NGINX}auth-secret": "users"}),
    ingress(None, ingressClassName="alb"),
    http_route("shop.example", namespace="edge"),
    http_route(),
    virtual_service("shop", "shop.velo.svc.cluster.local"),
    virtual_service("till.cafe.svc.cluster.local", exportTo=["."]),
    role("", "endpoints", "get", "list"),
    readers("system:serviceaccounts:velo"),
    readers("system:serviceaccount:ci:deployer", "User"),
    cilium(ingress=[{}, {"fromEndpoints": [{"matchLabels": {"app": "a"}}], "toPorts": [{}]}]),
    cilium(ingressDeny=[{"fromEntities": ["world"]}], egress=[{"toEntities": ["world"]}]),
    calico(action="Allow", source={"selector": "app == 'a'"}),
    calico(action="Deny"),
    antrea("Allow", {"podSelector": {}}),
    custom("AuthorizationPolicy", "security.istio.io/v1", rules=[{}]),
    application("velo", "velo"),
    flux(serviceAccountName="deployer", targetNamespace="velo"),
    flux(serviceAccountName="deployer", sourceRef={"name": "a", "namespace": "flux-system"}),
    monitor(matchNames=["velo"]),
    grant("Gateway"),
    copied({f"{REFLECTION}enabled": "true", f"{REFLECTION}namespaces": "velo"}),
]
