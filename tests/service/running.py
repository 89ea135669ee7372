"""A real server on loopback, in a thread."""

import socket
import threading
import time
from contextlib import contextmanager

import httpx
from sprouts_scan.service.server import Server
from sprouts_scan.service.settings import Settings

HOST = "referee.test"


@contextmanager
def running(folder, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        address = settings.get("public_url") or f"http://{HOST}:{port}"
        server = Server(Settings(folder, shared_address=address, **settings))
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
