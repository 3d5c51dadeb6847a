"""Each policy runs on a real API server and in krmfn, on the same objects."""

import itertools

import pytest

from krmfn.functions import registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.resource import Resource
from support import admission_policy, binding, thing, workload

pytestmark = pytest.mark.programs

EACH = "object.spec.template.spec.containers.all(c, {})".format
EXPRESSIONS = [
    "object.spec.replicas <= 5",
    "object.spec.strategy.rollingUpdate.maxSurge == '25%'",
    "has(object.metadata.labels) && 'team' in object.metadata.labels",
    "object.metadata.labels.team == 'velo'",
    "object.metadata.?labels.?team.orValue('') != ''",
    "object.metadata.labels['team'] == 'velo' || true",
    "!has(object.spec.template.spec.hostNetwork)",
    "object.spec.template.spec.containers[1].name != ''",
    "10 / (object.spec.replicas - 1) > 0",
    "oldObject == null && request.operation == 'CREATE' && request.kind.kind == 'Deployment'",
    "request.namespace == object.metadata.namespace && request.resource.resource == 'deployments'",
    "namespaceObject.metadata.labels['kubernetes.io/metadata.name'].startsWith('cel-')",
    "object.metadata.name.upperAscii().replace('L', 'X').split('I').join('-') == 'F-XX'",
    "'%s has %d'.format([object.metadata.name, object.spec.replicas]).endsWith(' 1')",
    "size('é') == 1 && duration('1h') > duration('59m')",
    "[object.spec.replicas, dyn(2)].max() == 2 && [1, 2].sum() == 3 && [1, 2].isSorted()",
    "sets.contains(['fill', 'x'], [object.metadata.name]) && !sets.intersects([1], [2])",
    "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !isIP('10.0.0.01') && ip('::1').family() == 6",
    "url('https://a.example:8/x y?k=1').getHost() == 'a.example:8' && !isURL('a.example')",
    "quantity('1Gi').sub(quantity('1G')).asInteger() == 73741824",
    "quantity('1') == quantity('1000m')",
    "quantity(object.metadata.name).isInteger()",
    EACH("c.imagePullPolicy == 'Always'"),
    EACH("c.image.matches('^registry[.]example/') && c.image.find('[0-9]+') == '1'"),
    EACH("has(c.resources.limits)"),
    EACH("quantity(c.resources.limits.cpu).isLessThan(quantity('1500m'))"),
    EACH("!has(c.resources.limits) || c.resources.limits.cpu == '2'"),
    EACH("!has(c.ports) || c.ports.all(p, p.protocol == 'TCP')"),
    EACH("c.?securityContext.?runAsNonRoot.orValue(false)"),
]
SMALL = "object.spec.replicas <= 5"
PARAMS = {"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}
BY_PARAMS = "object.spec.replicas <= int(params.data.most)"
MISSING = {"name": "absent", "parameterNotFoundAction": "Deny"}
VARIABLES = [
    {"name": "team", "expression": "object.metadata.labels.team"},
    {"name": "maybe", "expression": "object.metadata.?labels"},
    {"name": "big", "expression": "object.spec.replicas > 5"},
    {"name": "both", "expression": "variables.big && variables.team == 'velo'"},
]


def condition(expression):
    return {"matchConditions": [{"name": "a", "expression": expression}]}


def excluding(**rule):
    everything = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}
    return {"matchResources": {"excludeResourceRules": [everything | rule]}}


# The validations, more of the policy, and more of the binding.
POLICIES = [
    *(([expression], {}, {}) for expression in EXPRESSIONS),
    ([{"expression": SMALL, "message": "plain"}], {}, {}),
    ([{"expression": SMALL, "messageExpression": "'not ' + string(object.spec.replicas)"}], {}, {}),
    ([{"expression": SMALL, "message": "m", "messageExpression": "'' + object.a"}], {}, {}),
    (["!variables.big"], {"variables": VARIABLES}, {}),
    (["!variables.both", "variables.maybe.hasValue()"], {"variables": VARIABLES}, {}),
    (["variables.team != ''"], {"variables": VARIABLES}, {}),
    (["object.metadata.labels.team == 'x'"], {"failurePolicy": "Ignore"}, {}),
    (["false"], condition("object.spec.replicas > 1"), {}),
    ([SMALL], condition("object.metadata.labels.team == 'velo'"), {}),
    ([SMALL], {}, {"validationActions": ["Warn"]}),
    (["false"], {}, {"matchResources": {"objectSelector": {"matchLabels": {"team": "velo"}}}}),
    (["false"], {}, excluding(resourceNames=["big"])),
    (["false"], {}, excluding(scope="Cluster")),
    (["false"], {}, excluding(resources=["deployments/scale"])),
    (["false"], {}, excluding(resources=["*/*"])),
    ([BY_PARAMS], PARAMS, {"paramRef": MISSING | {"name": "most"}}),
    ([BY_PARAMS], PARAMS, {"paramRef": {"selector": {}, "parameterNotFoundAction": "Deny"}}),
    ([BY_PARAMS], PARAMS, {"paramRef": MISSING}),
    ([BY_PARAMS], PARAMS, {"paramRef": MISSING | {"parameterNotFoundAction": "Allow"}}),
    ([BY_PARAMS], PARAMS, {"paramRef": MISSING, "validationActions": ["Warn"]}),
    (["params == null"], PARAMS, {}),
    (["true"], {"auditAnnotations": [{"key": "a", "valueExpression": "'' + object.a"}]}, {}),
]


def objects(namespace):
    container = {
        "image": "registry.example/shop:1",
        "ports": [{"containerPort": 80}],
        "resources": {"limits": {"cpu": "2000m"}},
        "securityContext": {"runAsNonRoot": True},
    }
    big = workload(name="big", namespace=namespace, container=container, replicas=6)
    big["metadata"]["labels"] = {"team": "velo"}
    small = {"resources": {"limits": {"cpu": 1}}}
    return [
        workload(namespace=namespace),
        big,
        workload(namespace=namespace, container=small, pod={"hostNetwork": False}, replicas=2),
    ]


def files(number):
    """The policy with its binding and params, for a namespace of its own."""
    (validations, more, bound), name = POLICIES[number], f"cel-{number}"
    here = {"namespaceSelector": {"matchLabels": {"case": name}}}
    bound = bound | {"matchResources": bound.get("matchResources", {}) | here}
    return [
        admission_policy(*validations, name=name, **more),
        binding(name, **bound),
        thing("Namespace", name, metadata={"labels": {"case": name}}),
        thing("ConfigMap", "most", name, data={"most": "2"}),
    ]


@pytest.fixture(scope="module")
def server(cluster):
    """It loads policies in the background, so the last one shows when all are in force."""
    probe = admission_policy(BY_PARAMS, name="cel-probe", **PARAMS)
    only_here = {"namespaceSelector": {"matchLabels": {"case": "cel-probe"}}}
    last = [
        thing("Namespace", "cel-probe", metadata={"labels": {"case": "cel-probe"}}),
        thing("ConfigMap", "most", "cel-probe", data={"most": "0"}),
        probe,
        binding("cel-probe", matchResources=only_here, paramRef=MISSING | {"name": "most"}),
    ]
    for item in (*itertools.chain(*map(files, range(len(POLICIES)))), *last):
        accepted, answer = cluster.create(item)
        assert accepted, answer
    asked = workload(namespace="cel-probe")
    cluster.wait_for(lambda: "failed expr" in cluster.create(asked, True)[1].get("message", ""))
    return cluster


@pytest.mark.parametrize("number", range(len(POLICIES)))
def test_the_verdict_and_the_message_are_the_servers(server, number):
    policy, *beside = map(Resource, files(number))
    # The controller manager puts this one in each namespace.
    beside.append(Resource(thing("ConfigMap", "kube-root-ca.crt", f"cel-{number}", data={"a": ""})))
    for item in objects(f"cel-{number}"):
        accepted, answer = server.create(item, dry_run=True)
        results = registry.run(ResourceList([Resource(item)], policy, beside=beside)).results
        errors = [finding for finding in results if finding.severity == "error"]
        assert {finding.rule.id for finding in errors} == (
            set() if accepted else {"policy-denied"}
        ), answer
        if not accepted and "resulted in error" not in answer["message"]:
            assert any(answer["message"].endswith(finding.message) for finding in errors), errors
