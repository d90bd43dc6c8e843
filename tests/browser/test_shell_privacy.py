"""Nothing leaves the machine, reaches another visitor, touches the disk or outlives a visit."""

import http.client
import re
import time
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driver import PAGES, serving

# Runs in the server. Any look-up or outgoing connection is logged and stopped before it is made.
WATCH = """
import gc, sys, tempfile, threading, time
from streamlit import net_util

def say(*words):
    print("SEEN", *words, flush=True)

net_util.get_external_ip = net_util.get_internal_ip = lambda: say("look-up")
tempfile.SpooledTemporaryFile.rollover = lambda self: say("upload on disk")

def audit(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.gethostbyname", "socket.getaddrinfo"):
        if "127.0.0.1" not in str(args):
            say(event, args)
            raise OSError("The app must not use the network.")

sys.addaudithook(audit)

def count_uploads():
    from pathlib import Path

    while True:
        time.sleep(0.3)
        if Path("../count").exists():
            gc.collect()
            kinds = ("Table", "Source", "UploadedFileRec")
            held = [thing for thing in gc.get_objects() if type(thing).__name__ in kinds]
            print("HELD", sum("secret" in str(thing.name) for thing in held), flush=True)
            del held

threading.Thread(target=count_uploads, daemon=True).start()
"""


def private_table(rows=60):
    rng = np.random.default_rng(0)
    columns = {
        "patient_id": [f"secret{n}" for n in range(rows)],
        "secret_x": rng.normal(size=rows),
        "secret_z": rng.normal(size=rows),
        "outcome": rng.choice(["secret_a", "secret_b"], rows),
    }
    return "secret.csv", pd.DataFrame(columns).to_csv(index=False).encode()


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watched") / "temporary"
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def watched(scratch):
    env = {"TMPDIR": str(scratch), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with serving(prelude=WATCH, env=env, cwd=scratch) as server:
        yield server


def status(server, method, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_an_upload_taken_through_every_page_leaves_no_trace(visit, watched, scratch):
    app = visit(watched.url).open().upload(*private_table())
    app.move_slider("Trees", 0.3)
    for page in PAGES:
        app.go(page).assert_no_error()
        assert "secret" not in app.page.url
    app.go("data").upload(*private_table(rows=25_000))  # past the size that would go to disk
    fetched = [url for url in app.requests if not url.startswith(("data:", "blob:"))]
    assert {urlsplit(url).netloc for url in fetched} == {urlsplit(watched.url).netloc}
    assert "SEEN" not in watched.log()
    assert "secret" not in watched.log()
    assert not [path for path in scratch.rglob("*") if path.is_file()]


@pytest.mark.parametrize("ending", ["leaves", "opens a sample"])
def test_an_upload_is_freed_when_its_visitor(ending, visit, watched, scratch):
    def wait_until(wanted):
        start = len(watched.log())
        for _ in range(120):
            counts = re.findall(r"HELD (\d+)\n", watched.log()[start:])
            if counts and wanted(int(counts[-1])):
                return True
            time.sleep(0.25)
        return False

    app = visit(watched.url).open().upload(*private_table()).go("forest").go("data")
    (scratch.parent / "count").touch()
    try:
        assert wait_until(lambda held: held > 0)
        if ending == "leaves":
            app.close()
        else:
            app.click("Penguins")
        assert wait_until(lambda held: held == 0)
    finally:
        (scratch.parent / "count").unlink()


def test_other_sites_are_refused_without_a_look_up(watched):
    address = watched.url.replace("http", "ws") + "/_stcore/stream"
    with pytest.raises(InvalidStatus):
        connect(address, origin="http://elsewhere.invalid", proxy=None)
    assert status(watched, "GET", "/media/any.svg", Host="elsewhere.invalid") == 403
    assert status(watched, "GET", "/") == 200
    assert "SEEN" not in watched.log()


def test_two_visitors_share_nothing(app, visit):
    app.open().upload(*private_table()).move_slider("Trees", 0.3).go("importance")
    other = visit().open("importance")
    assert "secret" in app.text()
    assert "secret" not in other.page.content()
    assert other.slider_value("Trees") == "500"


def test_a_reload_says_that_the_upload_is_gone_until_the_visitor_accepts_it(app):
    app.open().upload(*private_table()).go("forest")
    for _ in range(2):
        app.page.reload()
        assert "Your own table is no longer open" in app.wait().text()
    assert "no longer open" in app.go("importance").text()
    assert "no longer open" not in app.click("Use the sample").text()
    assert "?" not in app.page.url


def test_a_session_that_the_server_forgot_says_so_too(visit, watched):
    app, sockets = visit(watched.url), []
    app.page.add_init_script(
        "window.WebSocket = class extends WebSocket {"
        "  constructor(url, names) { super(url, names.slice(0, 2)); window.socket = this; } }"
    )  # the third name is the session to resume
    app.page.on("websocket", lambda socket: sockets.append(socket))
    app.open().upload(*private_table()).go("forest")
    app.page.evaluate("window.socket.close()")
    app.page.wait_for_function("window.socket.readyState === WebSocket.OPEN")
    assert "Your own table is no longer open" in app.wait().move_slider("Trees", 0.3).text()
    assert len(sockets) == 2


def test_a_demo_takes_no_upload(visit):
    with serving(demo=True) as server:
        app = visit(server.url).open("data", "sample=penguins&trees=20")
        for page in PAGES:
            app.go(page).assert_no_error()
            assert app.page.locator("input[type=file]").count() == 0
        assert status(server, "PUT", "/_stcore/upload_file/any/any") == 403
