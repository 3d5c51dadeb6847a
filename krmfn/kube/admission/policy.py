"""One ValidatingAdmissionPolicy's expressions, on one request."""

from collections.abc import Iterator
from contextlib import suppress

from krmfn.core.data import Data, Path, dig_map
from krmfn.kube.admission.matching import Request, UnknowableError
from krmfn.kube.cel import engine
from krmfn.kube.cel.engine import FailedError, UnsupportedError
from krmfn.kube.defaults import defaulted
from krmfn.kube.namespaces import home_of
from krmfn.kube.resource import Field, Resource


class Policy:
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

    def refusals(self, request: Request, params: Resource | None) -> Iterator[tuple[str, bool]]:
        """Each message, and whether it tells of an expression that failed.

        Raises UnknowableError.
        """
        values, failures = _values(request, params), []
        for condition in self.spec["matchConditions"]:
            try:
                if not self._holds(condition["expression"], request, values):
                    return
            except FailedError as error:
                failures.append((str(error), True))
        yield from failures
        for validation in () if failures else self.spec["validations"]:
            try:
                if not self._holds(validation["expression"], request, values):
                    yield self._message(validation, values), False
            except FailedError as error:
                yield str(error), True

    def _compile(self, field: Field) -> engine.Expression | None:
        try:
            self._compiled[field.path] = engine.compiled(field.text, self._variables)
        except UnsupportedError as error:
            self.unsupported.append((field, str(error)))
        return self._compiled.get(field.path)

    def _holds(self, field: Field, request: Request, values: Data) -> bool:
        expression = self._compiled[field.path]
        if request.user is None and "userInfo" in expression.text:
            raise UnknowableError("it asks who sends the request")
        if request.is_namespaced and not request.home and "namespaceObject" in expression.text:
            raise UnknowableError(f"the Namespace {request.item.namespace} is not in the input")
        try:
            result = expression.evaluate(values)
        except UnsupportedError as error:
            raise UnknowableError(str(error)) from None
        except FailedError as error:
            message = f"expression '{field.text.strip()}' resulted in error: {error}"
            raise FailedError(message) from None
        if not isinstance(result, bool):
            raise UnknowableError("an expression gives neither true nor false")
        return result

    def _message(self, validation: Field, values: Data) -> str:
        """As on the server, an expression that fails or gives no single line is passed over."""
        expression, text = self._compiled.get(validation["messageExpression"].path), None
        with suppress(FailedError, UnsupportedError):
            text = expression and expression.evaluate(values)
        if isinstance(text, str) and text.strip() and "\n" not in text.strip():
            return text.strip()
        fallback = f"failed expression: {validation['expression'].text.strip()}"
        return validation["message"].text.strip() or fallback


def _values(request: Request, params: Resource | None) -> Data:
    item = request.item
    version = {"group": item.group, "version": item.api_version.rpartition("/")[2]}
    kind, resource = {**version, "kind": item.kind}, {**version, "resource": request.plural}
    namespace = home_of(item)
    home = defaulted(request.home, request.api) if request.home else None
    return {
        "object": None if request.operation == "DELETE" else defaulted(item, request.api),
        "oldObject": request.old,
        "params": params and defaulted(params, request.api),
        "namespaceObject": home and {"metadata": dig_map(home, "metadata"), "spec": home["spec"]},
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
