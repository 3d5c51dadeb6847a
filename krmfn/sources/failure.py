class SourceError(Exception):
    """A source cannot be fetched or published. The caller reports it at the right field."""

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.fix = fix
