import json

import pytest

from krmfn.cli.main import main


@pytest.fixture
def run_json(capsysbinary):
    """Runs a command in this process, which is ten times quicker, and returns its JSON."""

    def run(*arguments):
        code = main([*map(str, arguments), "--format=json"])
        out, err = capsysbinary.readouterr()
        assert code in (0, 1), err
        return json.loads(out)

    return run
