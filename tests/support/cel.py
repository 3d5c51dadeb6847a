"""What a real API server and krmfn make of CEL expressions, in one form so that they compare."""

import re
import secrets

import yaml

from krmfn.kube.cel import types
from krmfn.kube.cel.environment import Environment
from krmfn.kube.cel.errors import CompileError, EvaluationError, UnknownError
from support import CASES

TABLE = yaml.safe_load((CASES / "cel.yaml").read_text("utf-8"))
ADMISSION = "/apis/admissionregistration.k8s.io/v1"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
PROBES = "/apis/cel.example.com/v1/probes"
# What `object` holds in a policy.
DATA = {
    "int": 7,
    "double": 2.5,
    "text": "héllo wörld",
    "yes": True,
    "nothing": None,
    "ints": [3, 1, 2],
    "texts": ["b", "a", "b"],
    "mixed": [1, "a", None, [2.5]],
    "empty": [],
    "one": {"k": "v"},
    "nested": {"items": [{"name": "a", "port": 80}, {"name": "b"}]},
}
VARIABLES = {
    "object": types.DYN,
    "authorizer": types.AUTHORIZER,
    "authorizer.requestResource": types.RESOURCE_CHECK,
}
# What `self` holds in a rule: each field's schema, type, and the server's largest size for it.
_TEXT = ({"type": "string", "maxLength": 30}, types.STRING, {(): 120})
_INT = ({"type": "integer"}, types.INT, {(): 0})


def _list(count, item):
    sizes = {(): count, **{("@items", *path): size for path, size in item[2].items()}}
    return {"type": "array", "maxItems": count, "items": item[0]}, types.list_of(item[1]), sizes


def _map(count, value):
    schema = {"type": "object", "maxProperties": count, "additionalProperties": value[0]}
    sizes = {("@values", *path): size for path, size in value[2].items()}
    return schema, types.map_of(types.STRING, value[1]), {(): count, ("@keys",): 0, **sizes}


def _object(name, /, **fields):
    schema = {"type": "object", "properties": {key: part[0] for key, part in fields.items()}}
    kind = types.object_type(name, {key: part[1] for key, part in fields.items()})
    sizes = {(key, *path): size for key, part in fields.items() for path, size in part[2].items()}
    return schema, kind, {(): 0, **sizes}


SCHEMA, SELF, SIZES = _object(
    "self",
    int=_INT,
    double=({"type": "number"}, types.DOUBLE, {(): 0}),
    yes=({"type": "boolean"}, types.BOOL, {(): 0}),
    text=_TEXT,
    ints=_list(20, _INT),
    texts=_list(7, _TEXT),
    one=_map(5, _TEXT),
    nested=_object("nested", items=_list(9, _object("item", name=_TEXT, port=_INT))),
)


def compile_error(expression, minor):
    try:
        Environment(VARIABLES, minor).compile(expression)
    except CompileError as error:
        return f"{error.stage}: {error}"
    return None


def shown(expression, minor):
    """An expression that fails with the type and value of this one as its missing key."""
    kind = Environment(VARIABLES, minor).compile(expression).type
    value = f"dyn([?({expression}\n)])" if kind.name == "optional_type" else f"dyn({expression}\n)"
    return f"{{'': true}}['= %s %s'.format([type({expression}\n), {value}])]"


def answer(expression, minor):
    """`= TYPE VALUE`, or the error of compiling or of evaluating."""
    if error := compile_error(expression, minor):
        return error
    try:
        program = Environment(VARIABLES, minor).compile(shown(expression, minor))
        program.evaluate({"object": DATA})
    except (EvaluationError, UnknownError) as error:
        return _unwrap(str(error))
    raise AssertionError("the expression did not show its value")


def brief(answer):
    """As the table has it. After a syntax error the server goes on guessing, and krmfn does not."""
    return answer.partition("\n")[0].replace("compilation failed: ERROR: <input>:", "refused at ")


def recorded(expression, minor):
    entry = TABLE[expression]
    return entry if isinstance(entry, str) else entry[max(key for key in entry if key <= minor)]


def _unwrap(message):
    return (
        message.removeprefix("no such key: ") if message.startswith("no such key: = ") else message
    )


def estimate(rule, minor):
    """The cost of a rule over SCHEMA, or None if it does not compile."""
    try:
        program = Environment({"self": SELF}, minor).compile(rule)
    except CompileError:
        return None
    return program.estimated_cost(lambda path: SIZES.get(path[1:]))


def _definition(plural, schema):
    version = {"name": "v1", "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.cel.example.com"},
        "spec": {
            "group": "cel.example.com",
            "scope": "Cluster",
            "names": {"plural": plural, "kind": plural[:-1].title()},
            "versions": [{**version, "schema": {"openAPIV3Schema": {"type": "object", **schema}}}],
        },
    }


def _policy(name, **spec):
    rule = {
        "apiGroups": ["cel.example.com"],
        "apiVersions": ["v1"],
        "resources": ["probes"],
        "operations": ["CREATE"],
    }
    constraints = {"resourceRules": [rule], "objectSelector": {"matchLabels": {"policy": name}}}
    return {"metadata": {"name": name}, "spec": {"matchConstraints": constraints, **spec}}


class Oracle:
    def __init__(self, server):
        self._server = server
        self.minor = int(server.request("GET", "/version")[1]["minor"].rstrip("+"))
        schema = {"x-kubernetes-preserve-unknown-fields": True}
        server.request("POST", DEFINITIONS, _definition("probes", schema))
        server.wait_for(lambda: server.request("GET", PROBES)[0] == 200)

    def _causes(self, path, body, index_form):
        """The messages of a dry run, by the index in their field's path."""
        status, reply = self._server.request("POST", f"{path}?dryRun=All", body)
        assert status in (201, 422), reply
        return {
            int(index[1]): cause["message"]
            for cause in reply.get("details", {}).get("causes", ())
            if (index := re.search(index_form, cause["field"]))
        }

    def compile_errors(self, expressions):
        variables = [{"name": f"v{at}", "expression": text} for at, text in enumerate(expressions)]
        policy = _policy("dry", variables=variables, validations=[{"expression": "true"}])
        causes = self._causes(f"{ADMISSION}/validatingadmissionpolicies", policy, r"\[(\d+)\]")
        form = r'(?s)(?:": |^Internal error: )((?:compilation|program instantiation) failed: .*)'
        found = (re.search(form, causes.get(index, "")) for index in range(len(expressions)))
        return [match and match[1] for match in found]

    def answers(self, expressions):
        """Like `answer`. A value is asked for only where krmfn compiles the expression too."""
        errors = self.compile_errors(expressions)
        probes = {
            index: shown(text, self.minor)
            for index, text in enumerate(expressions)
            if not errors[index] and not compile_error(text, self.minor)
        }
        late = dict(zip(probes, self.compile_errors([*probes.values(), "true"]), strict=False))
        failures = self.failures({index: probes[index] for index in probes if not late[index]})
        return [
            error or late.get(index) or _unwrap(failures.get(index, "it compiles"))
            for index, error in enumerate(errors)
        ]

    def failures(self, expressions):
        """By number, the error that each expression gives in a policy, or that it passes."""
        name = f"p{secrets.token_hex(4)}"
        checks = [f"request.name != 'n{key}' ? true : {text}" for key, text in expressions.items()]
        validations = [{"expression": text} for text in (*checks, "request.name != 'ready'")]
        binding = {"policyName": name, "validationActions": ["Deny"]}
        created = {
            "validatingadmissionpolicies": _policy(name, validations=validations),
            "validatingadmissionpolicybindings": {"metadata": {"name": name}, "spec": binding},
        }
        for plural, body in created.items():
            status, reply = self._server.request("POST", f"{ADMISSION}/{plural}", body)
            assert status == 201, reply
        self._server.wait_for(lambda: self._probe(name, "ready") != "it passes")
        failures = {key: self._probe(name, f"n{key}") for key in expressions}
        for plural in created:
            self._server.request("DELETE", f"{ADMISSION}/{plural}/{name}")
        return failures

    def _probe(self, policy, name):
        metadata = {"name": name, "labels": {"policy": policy}}
        probe = {"apiVersion": "cel.example.com/v1", "kind": "Probe", "metadata": metadata, **DATA}
        status, reply = self._server.request("POST", f"{PROBES}?dryRun=All", probe)
        return (
            "it passes" if status == 201 else reply["message"].rpartition("resulted in error: ")[2]
        )

    def cost_disagreements(self, rules):
        """The rules whose estimate differs, each with krmfn's and what the server says.

        The server gives six decimals only between 1 and 1.5 times its budget. So each rule is put
        on the items of a list that is just long enough for that.
        """
        costs = {rule: cost for rule in rules if (cost := estimate(rule, self.minor))}
        counts = [10_000_000 // cost + 1 for cost in costs.values()]
        properties = {
            f"r{index}": {
                "type": "array",
                "maxItems": counts[index],
                "items": {**SCHEMA, "x-kubernetes-validations": [{"rule": rule}]},
            }
            for index, rule in enumerate(costs)
        }
        definition = _definition("costs", {"properties": properties})
        status, reply = self._server.request("POST", f"{DEFINITIONS}?dryRun=All", definition)
        assert status == 422, reply
        said = {
            int(re.search(r"\[r(\d+)\]", cause["field"])[1]): cause["message"]
            for cause in reply["details"]["causes"]
            if "[r" in cause["field"] and "contributed to" not in cause["message"]
        }
        found = []
        for index, (rule, cost) in enumerate(costs.items()):
            factor = cost * counts[index] / 10_000_000
            expected = "more than 100" if factor > 100 else f"{factor:.{6 if factor < 1.5 else 1}f}"
            if f"by factor of {expected}x" not in said.get(index, ""):
                found.append((rule, cost, counts[index], said.get(index)))
        return found
