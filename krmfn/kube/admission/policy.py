"""Evaluates the expressions of one ValidatingAdmissionPolicy on one request."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from krmfn.core.data import Data, Path
from krmfn.kube.admission.refusal import aggregate
from krmfn.kube.cel import admission as cel
from krmfn.kube.cel.environment import Program
from krmfn.kube.cel.errors import BudgetError, CompileError, EvaluationError, UnknownError
from krmfn.kube.cel.meter import Budget
from krmfn.kube.cel.values import Unknown
from krmfn.kube.resource import Field, Resource

_MATCH_BUDGET = 2_500_000
_MAX_MESSAGE_BYTES = 5 * 1024
_AUTHORIZERS = dict.fromkeys(
    cel.AUTHORIZERS, Unknown("only the cluster's authorizer knows what the requester may do")
)


class Decision(NamedTuple):
    """Something that stands in the way of a request.

    The binding's actions apply to a `failed` validation and to an `error`. A `fault` denies
    whatever they are. The failurePolicy can excuse an error and a fault.
    """

    kind: Literal["failed", "error", "fault", "unknown"]
    message: str


def doubted(decisions: Sequence[Decision], doubt: str) -> Sequence[Decision]:
    """For a policy that may not apply. That matters only if it objects to the request."""
    if not (doubt and decisions):
        return decisions
    objections = (decision.message for decision in decisions if decision.kind != "unknown")
    objection = next(objections, None)
    return [Decision("unknown", f"{doubt}; where it applies: {objection}" if objection else doubt)]


class CompiledPolicy:
    """The server runs a policy with all its libraries, having checked it with fewer."""

    def __init__(self, resource: Resource, minor: int) -> None:
        self.resource = resource
        self.spec = spec = resource.at("spec")
        self.ignores_failure = spec["failurePolicy"].text == "Ignore"
        self._uncompiled: list[Decision] = []  # A newer cluster may have more libraries.
        self._programs: dict[Path, Program] = {}
        self._variables: dict[str, Program] = {}
        self._scope = cel.Scope(minor, spec["paramKind"].is_set, ())
        for variable in spec["variables"]:
            name = variable["name"].text
            program = self._compile(variable["expression"], cel.VARIABLE)
            self._scope = self._scope.with_variable(name, program)
            if program:
                self._variables[name] = program
        for condition in spec["matchConditions"]:
            self._compile(condition["expression"], cel.MATCH_CONDITION)
        for validation in spec["validations"]:
            self._compile(validation["expression"], cel.VALIDATION)
            if validation["messageExpression"]:
                self._compile(validation["messageExpression"], cel.MESSAGE)
        for annotation in spec["auditAnnotations"]:
            self._compile(annotation["valueExpression"], cel.AUDIT_VALUE)

    def decide(self, values: Data) -> Sequence[Decision]:
        """`values` has `params` and the variables that come from the request."""
        if self._uncompiled:
            return self._uncompiled
        errors, doubt = [], ""
        run = _Run({}, values | _AUTHORIZERS | {"namespaceObject": None}, Budget(_MATCH_BUDGET))
        try:
            for condition in self.spec["matchConditions"]:
                try:
                    if self._evaluate(condition["expression"], run) is False:
                        return ()
                except EvaluationError as error:
                    errors.append(str(error))
                except UnknownError as error:
                    doubt = doubt or str(error)
            if errors:
                return doubted([Decision("error", aggregate(errors))], doubt)
            return doubted([*self._validate(values), *self._annotate(values)], doubt)
        except BudgetError as error:
            return doubted([Decision("error", str(error))], doubt)

    def _compile(self, field: Field, role: cel.Role) -> Program | None:
        try:
            self._programs[field.path] = self._scope.compile(field.text, role, is_stored=True)
        except CompileError as error:
            self._uncompiled.append(Decision("unknown", cel.explain(error)))
        return self._programs.get(field.path)

    def _evaluate(self, field: Field, run: "_Run") -> Any:
        try:
            return run.evaluate(self._programs[field.path])
        except EvaluationError as error:
            raise EvaluationError(f"expression '{field.text}' resulted in error: {error}") from None

    def _validate(self, values: Data) -> Iterator[Decision]:
        run = _Run(self._variables, values | _AUTHORIZERS, Budget())
        for_messages = _Run(self._variables, values, Budget())
        for validation in self.spec["validations"]:
            try:
                if self._evaluate(validation["expression"], run) is not True:
                    yield Decision("failed", self._message(validation, for_messages))
            except EvaluationError as error:
                yield Decision("error", str(error))
            except UnknownError as error:
                yield Decision("unknown", str(error))

    def _message(self, validation: Field, run: "_Run") -> str:
        """A messageExpression is ignored unless it gives one line, and not a very long one."""
        if computed := validation["messageExpression"]:
            with suppress(EvaluationError, UnknownError):
                text = self._evaluate(computed, run)
                text = text.strip() if isinstance(text, str) else ""
                size = len(text.encode(errors="replace"))
                if "\n" not in text and 0 < size <= _MAX_MESSAGE_BYTES:
                    return text
        fallback = f"failed expression: {validation['expression'].text.strip()}"
        return validation["message"].text.strip() or fallback

    def _annotate(self, values: Data) -> Iterator[Decision]:
        """The values go only to the audit log, so an unknown one changes nothing."""
        run = _Run(self._variables, values, Budget())  # The server gives them no authorizer.
        for annotation in self.spec["auditAnnotations"]:
            try:
                with suppress(UnknownError):
                    self._evaluate(annotation["valueExpression"], run)
            except EvaluationError as error:
                yield Decision("fault", str(error))


class _Run(Mapping[str, Any]):
    """Evaluates a group of expressions, and is their `variables`.

    Each variable is evaluated at most once, when it is first read.
    """

    def __init__(self, variables: Mapping[str, Program], values: Data, budget: Budget) -> None:
        self._bindings = values | {"variables": self}
        self._variables = variables
        self._budget = budget
        self._results: Data = {}

    def evaluate(self, program: Program) -> Any:
        return program.evaluate(self._bindings, self._budget)

    def __getitem__(self, name: str) -> Any:
        if name not in self._results:
            self._results[name] = self._compute(name, self._variables[name])
        if isinstance(result := self._results[name], Exception):
            raise result.with_traceback(None)
        return result

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def _compute(self, name: str, program: Program) -> Any:
        try:
            return self.evaluate(program)
        except EvaluationError as error:
            return EvaluationError(f'composited variable "{name}" fails to evaluate: {error}')
        except UnknownError as error:
            return error
