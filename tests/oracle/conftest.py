import pytest

from support.control_plane import api_servers_on_demand


@pytest.fixture(scope="package")  # These tests share them.
def api_servers(tmp_path_factory):
    with api_servers_on_demand(tmp_path_factory) as servers:
        yield servers
