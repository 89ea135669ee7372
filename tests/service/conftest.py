import os
import shutil
from contextlib import ExitStack, closing

import pytest

from tests.service.phone import KEY, Phone
from tests.service.planted import three_games
from tests.service.running import HOST, running


@pytest.fixture
def connect(tmp_path):
    """Starts a service on loopback with these settings, and gives a client for it."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(tmp_path / "data", **settings))


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def planted_scan(monkeypatch):
    """Every sheet is read as `three_games`, and the service starts without loading the network."""
    for module in ("app", "routes.stateless"):
        monkeypatch.setattr(f"sprouts_scan.service.{module}.scan", three_games)


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium with further flags."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not installed, so the phone page is not tested.")
    from playwright.sync_api import sync_playwright

    # Under a name other than localhost the page is an insecure context, as it is on a LAN.
    names = f"MAP {HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND"
    flags = [f"--host-resolver-rules={names}", "--no-proxy-server", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(executable_path=program, args=[*flags, *more])


@pytest.fixture(scope="module")
def browser(launch):
    with closing(launch()) as browser:
        yield browser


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
