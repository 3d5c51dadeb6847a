"""The ways in which an expression gives no value."""


class CompileError(Exception):
    """The server refuses the expression. It puts `stage` and a colon before this text."""

    def __init__(self, message: str, stage: str = "compilation failed") -> None:
        super().__init__(message)
        self.stage = stage


class EvaluationError(Exception):
    """The expression fails on the server too, in these words."""


class UnknownError(Exception):
    """The result depends on something that cannot be known offline."""


class CostError(EvaluationError):
    """The server stops the evaluation. Unlike other errors, `||` and `&&` do not absorb it."""

    def __init__(self) -> None:
        super().__init__("operation cancelled: actual cost limit exceeded")


class BudgetError(Exception):
    """The server stops a whole group of expressions, and drops the results of the earlier ones."""

    def __init__(self) -> None:
        reason = "validation failed due to running out of cost budget"
        super().__init__(f"{reason}, no further validation rules will be run")


class WorkError(UnknownError):
    """krmfn stops an evaluation that the server may finish."""

    def __init__(self) -> None:
        super().__init__("the expression takes too much work to evaluate offline")


def no_overload(detail: str = "") -> EvaluationError:
    return EvaluationError(f"no such overload: {detail}" if detail else "no such overload")
