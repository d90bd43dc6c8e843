"""Start the app's server, as `forestlab` and `forestlab serve` do."""

import errno
import ipaddress
import os
import socket
import threading
import time
import webbrowser

from forestlab.errors import InputError
from forestlab.paths import APP_DIR
from forestlab.ui.mode import DEMO_VARIABLE

DEFAULT_PORT = 8501
LOOPBACK = "127.0.0.1"
_PORTS_TO_TRY = 100


def serve(
    port: int | None = None, host: str = LOOPBACK, open_browser: bool = True, demo: bool = False
) -> None:
    """Serve the app until interrupted. With no `port`, take the first free one from 8501."""
    port = _free_port(host, port)
    reachable = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    if demo:
        os.environ[DEMO_VARIABLE] = "1"
    print(f"Forest Lab is at {url} (Ctrl+C stops it)", flush=True)
    if not _is_loopback(host):
        print(f"Listening on {host}: anyone who can reach it can use the app.", flush=True)
    if open_browser:
        threading.Thread(target=_open_when_up, args=(url, reachable, port), daemon=True).start()

    from streamlit.web import cli

    cli.main(["run", str(APP_DIR / "app.py"), *streamlit_flags(host, port)], standalone_mode=False)


def streamlit_flags(host: str, port: int) -> list[str]:
    """What differs from .streamlit/config.toml."""
    flags = [f"--server.address={host}", f"--server.port={port}"]
    # The welcome message would ask an outside service for this machine's address.
    flags.append("--logger.hideWelcomeMessage=true")
    if host not in (LOOPBACK, "localhost") and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        flags.append(f"--server.allowedHosts={host if _is_loopback(host) else '*'}")
    return flags


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _free_port(host: str, wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 2**16:
        raise InputError(f"A port is a number from 1 to 65535, not {wanted}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY):
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"Cannot listen on {host}: it is not this machine.") from error
        else:
            return port
    raise InputError(
        f"Port {wanted or DEFAULT_PORT} is in use or reserved. Choose another with --port."
    )


def _open_when_up(url: str, host: str, port: int) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            webbrowser.open(url)
            return
