"""Evaluates the expressions of one ValidatingAdmissionPolicy on one request."""

from collections.abc import Iterator
from contextlib import suppress

from krmfn.core.data import Data, Path, dig_map
from krmfn.kube.admission.matching import AdmissionAttributes, NeedsClusterError
from krmfn.kube.cel import engine
from krmfn.kube.cel.engine import FailedError, UnsupportedError
from krmfn.kube.defaults import defaulted
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Field, Resource


class CompiledPolicy:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.spec = spec = resource.at("spec")
        self.ignores_failure = spec["failurePolicy"].text == "Ignore"
        self.unsupported: list[tuple[Field, str]] = []
        self._compiled: dict[Path, engine.Expression] = {}
        self._variables: dict[str, engine.Expression] = {}
        for variable in spec["variables"]:
            if expression := self._compile(variable["expression"]):
                self._variables[variable["name"].text] = expression
        for entry in (*spec["matchConditions"], *spec["validations"]):
            for field in (entry["expression"], *filter(None, [entry["messageExpression"]])):
                self._compile(field)

    def refusals(
        self, request: AdmissionAttributes, params: Resource | None
    ) -> Iterator[tuple[str, bool]]:
        """Yields the message of each failed validation, and whether an evaluation error caused it.

        Raises NeedsClusterError.
        """
        values, failures = _cel_variables(request, params), []
        for condition in self.spec["matchConditions"]:
            try:
                if not self._is_true(condition["expression"], request, values):
                    return
            except FailedError as error:
                failures.append((str(error), True))
        yield from failures
        for validation in () if failures else self.spec["validations"]:
            try:
                if not self._is_true(validation["expression"], request, values):
                    yield self._message(validation, values), False
            except FailedError as error:
                yield str(error), True

    def _compile(self, field: Field) -> engine.Expression | None:
        try:
            self._compiled[field.path] = engine.compiled(field.text, self._variables)
        except UnsupportedError as error:
            self.unsupported.append((field, str(error)))
        return self._compiled.get(field.path)

    def _is_true(self, field: Field, request: AdmissionAttributes, values: Data) -> bool:
        expression = self._compiled[field.path]
        if request.user is None and "userInfo" in expression.text:
            raise NeedsClusterError("it asks who sends the request")
        lacks_namespace = request.is_namespaced and not request.namespace_object
        if lacks_namespace and "namespaceObject" in expression.text:
            raise NeedsClusterError(f"the Namespace {request.item.namespace} is not in the input")
        try:
            result = expression.evaluate(values)
        except UnsupportedError as error:
            raise NeedsClusterError(str(error)) from None
        except FailedError as error:
            message = f"expression '{field.text.strip()}' resulted in error: {error}"
            raise FailedError(message) from None
        if not isinstance(result, bool):
            raise NeedsClusterError("an expression gives neither true nor false")
        return result

    def _message(self, validation: Field, values: Data) -> str:
        """As on the server, a messageExpression is ignored if it fails or is not one line."""
        expression, text = self._compiled.get(validation["messageExpression"].path), None
        with suppress(FailedError, UnsupportedError):
            text = expression and expression.evaluate(values)
        if isinstance(text, str) and text.strip() and "\n" not in text.strip():
            return text.strip()
        fallback = f"failed expression: {validation['expression'].text.strip()}"
        return validation["message"].text.strip() or fallback


def _cel_variables(request: AdmissionAttributes, params: Resource | None) -> Data:
    item = request.item
    version = {"group": item.group, "version": item.api_version.rpartition("/")[2]}
    kind, resource = {**version, "kind": item.kind}, {**version, "resource": request.plural}
    namespace = namespace_of(item)
    namespace_object = None
    if request.namespace_object:
        stored = defaulted(request.namespace_object, request.api)
        namespace_object = {"metadata": dig_map(stored, "metadata"), "spec": stored["spec"]}
    return {
        "object": None if request.operation == "DELETE" else defaulted(item, request.api),
        "oldObject": request.old,
        "params": params and defaulted(params, request.api),
        "namespaceObject": namespace_object,
        "request": {
            "kind": kind,
            "requestKind": kind,
            "resource": resource,
            "requestResource": resource,
            "name": item.name,
            "operation": request.operation,
            "dryRun": False,
            **({"namespace": namespace} if namespace else {}),
            **({"userInfo": request.user} if request.user else {}),
        },
    }
