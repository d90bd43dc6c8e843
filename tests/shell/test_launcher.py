import socket

import pytest
from streamlit.web import cli

from forestlab import launcher
from forestlab.errors import InputError


@pytest.fixture
def started(monkeypatch):
    """The arguments that Streamlit would have been started with."""
    arguments = []
    monkeypatch.setattr(cli, "main", lambda given, **_: arguments.extend(given))
    return arguments


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_a_busy_port_that_was_asked_for_is_refused(busy_port, started):
    with pytest.raises(InputError, match=f"Port {busy_port} is in use"):
        launcher.serve(busy_port, open_browser=False)
    assert not started


def test_a_busy_default_port_moves_on(busy_port, started, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "DEFAULT_PORT", busy_port)
    launcher.serve(open_browser=False)
    port = int(next(flag for flag in started if "server.port" in flag).partition("=")[2])
    assert port > busy_port
    assert "--server.address=127.0.0.1" in started
    assert f"http://127.0.0.1:{port}" in capsys.readouterr().out


@pytest.mark.parametrize("port", [-1, 0, 65536])
def test_an_impossible_port_is_refused(port, started):
    with pytest.raises(InputError, match="1 to 65535"):
        launcher.serve(port, open_browser=False)


def test_only_an_outside_host_lifts_the_check_of_host_names(monkeypatch):
    assert "allowedHosts" not in str(launcher.streamlit_flags("127.0.0.1", 1))
    assert "--server.allowedHosts=*" in launcher.streamlit_flags("0.0.0.0", 1)
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "forest.example")
    assert "allowedHosts" not in str(launcher.streamlit_flags("0.0.0.0", 1))
