"""Rules about what reaches past a member's namespace. `krmfn init` makes the warnings errors."""

from krmfn.core.findings import info_rule, waivable_warning_rule

HOST_ACCESS = waivable_warning_rule(
    "host-access",
    "A pod that breaks the Pod Security level baseline can take over its node, and with it the "
    "pods of other members. The namespace enforces no level, so the cluster would run it.",
    "remove the setting, or ask the platform team for an exception",
)
CUSTOM_PODS_REFUSED = waivable_warning_rule(
    "custom-pods-refused",
    "The namespace would refuse the pods that a custom kind describes, unless its controller "
    "changes them first.",
    "change the pod template or the guard, as the message says",
)
SYSTEM_PRIORITY = waivable_warning_rule(
    "system-priority",
    "The system's priority classes outrank all others, so the scheduler evicts other members' "
    "pods to make room.",
    "remove priorityClassName, or choose a class that the platform offers",
)
NODE_PLACEMENT = waivable_warning_rule(
    "node-placement",
    "The pod gets onto nodes that are kept for the platform, or keeps other members' pods off "
    "the nodes that they share.",
    "choose nodes with a nodeSelector, tolerate only the taints of those, and keep anti-affinity "
    "within the namespace",
)
HOSTNAME_TAKEN = waivable_warning_rule(
    "hostname-taken",
    "Two members that use one hostname in a cluster can take each other's requests and cookies.",
    "choose a hostname that no other member uses",
)
OWN_HOSTNAME_TWICE = info_rule(
    "own-hostname-twice",
    "Two of a member's namespaces use one hostname in a cluster. Unless their paths differ, only "
    "one of them gets the requests.",
    "give each namespace a hostname or paths of its own",
)
ANY_HOSTNAME = waivable_warning_rule(
    "any-hostname",
    "A route with no hostname gets the requests that match no other route of the shared "
    "controller, including those meant for other members.",
    "name the hostnames that it serves",
)
INGRESS_SNIPPET = waivable_warning_rule(
    "ingress-snippet",
    "A snippet becomes part of the shared ingress controller's configuration, where it can read "
    "every member's requests and certificates.",
    "use the controller's annotation for that setting",
)
EXTERNAL_IP = waivable_warning_rule(
    "external-ip",
    "A Service that names its own address gets the traffic for it, whoever the address belongs "
    "to. No quota counts externalIPs.",
    "use an Ingress, or ask the platform team to list the address in `allowed-external-ips`",
)
FOREIGN_BACKEND = waivable_warning_rule(
    "foreign-backend",
    "An ingress controller or a load balancer may reach pods and nodes that the member may not. "
    "A Service that leads there lets the member in too.",
    "select your own pods, and call anything else by its own address",
)
FOREIGN_VOLUME = waivable_warning_rule(
    "foreign-volume",
    "Volumes and disks belong to no namespace, so one that is chosen by name may hold another "
    "member's data.",
    "claim a new volume from a storage class, or ask the platform team for an exception",
)
OPEN_TO_EVERYONE = waivable_warning_rule(
    "open-to-everyone",
    "The subject stands for all users, or for the pods of other members. Each of them gets the "
    "role in this namespace.",
    "name the team's own group, or single users and ServiceAccounts",
)
NAMESPACE_SETTING = waivable_warning_rule(
    "namespace-setting",
    "Admission plugins and controllers act on a Namespace's labels and annotations. Those that the "
    "template sets, and those that grant something, are the platform's to choose.",
    "leave it as the template has it, or ask the platform team for an exception",
)
OTHER_NETWORK_POLICY = waivable_warning_rule(
    "other-network-policy",
    "A network plugin's own kind of policy can allow what the template's policies deny.",
    "use the Member's `allow`, or keep the rule within your own namespace",
)
CONTROLLER_RIGHTS = waivable_warning_rule(
    "controller-rights",
    "The object has a controller install or change things with the controller's own rights, so no "
    "rule for members applies to them.",
    "put the manifests in the member's folder, or ask the platform team to add the object",
)
FOREIGN_REFERENCE = waivable_warning_rule(
    "foreign-reference",
    "A controller follows the reference with its own rights, and so reads, changes or lets in "
    "another namespace on the member's behalf.",
    "name only your own namespaces, or ask the platform team for an exception",
)
