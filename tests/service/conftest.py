import os
import shutil
import socket
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from sprouts_scan.service.app import create_app
from sprouts_scan.service.settings import Settings

from tests.service.phone import HOST, KEY, Phone


@contextmanager
def running(folder, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        app = create_app(Settings(folder, shared_address=f"http://{HOST}:{port}", **settings))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.02)
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def connect(tmp_path):
    """Starts a service on loopback with these settings, and gives a client for it."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(tmp_path / "data", **settings))


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not installed, so the phone page is not tested.")
    from playwright.sync_api import sync_playwright

    # Under a name other than localhost the page is an insecure context, as it is on a LAN.
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*flags, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def site(connect):
    """The address of a service that is set up as for a LAN, but listens on loopback."""
    return f"http://{HOST}:{connect(key=KEY, host_names=(HOST,)).base_url.port}"


@pytest.fixture
def new_phone(browser, site):
    phones = []

    def make(**options):
        phones.append(Phone(browser, site, **options))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [fault for phone in phones for fault in phone.faults] == []
