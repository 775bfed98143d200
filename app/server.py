"""`aboutness serve`: the web server, with a worker and any further servers as its children."""

import faulthandler
import gc
import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import uvicorn

from app.accounts.people import first_account_secret
from app.db import session
from app.errors import UnavailableError
from app.faults import explaining
from app.locks import sign_of_life
from app.memory import keep_trimming, tune_for_requests
from app.operations.upgrading import bring_up_to_date
from app.settings import data_folder, settings

COMMAND = [sys.executable, "-m", "app"]
WORKER = [*COMMAND, "worker", "--until-input-ends"]

log = logging.getLogger(__name__)


def serve(host: str, port: int, *, with_worker: bool = True, processes: int = 1) -> None:
    _prepare_process()
    with _listening(host, port) as listener, explaining(), sign_of_life():
        bring_up_to_date()
        further = [*COMMAND, "serve", "--listener", str(listener.fileno())]
        with ExitStack() as children:
            if with_worker:
                children.enter_context(_child("The worker", WORKER))
            for _ in range(processes - 1):
                children.enter_context(_child("A server", further, listener.fileno()))
            server = _server(expects_crowd=processes > 1)
            _announce(host, port)
            server.run([listener])


def serve_beside(descriptor: int) -> None:
    """One more process on a server's socket, since Python gives each only one core."""
    _prepare_process()
    with explaining(), sign_of_life():
        server = _server(expects_crowd=True)

        def follow_parent() -> None:
            os.read(sys.stdin.fileno(), 1)
            server.should_exit = True

        threading.Thread(target=follow_parent, daemon=True).start()
        server.run([socket.socket(fileno=descriptor)])


def _prepare_process() -> None:
    faulthandler.enable()  # or a crash in compiled code would leave nothing in the log
    # Each query gives up the interpreter, and by default would wait 5 ms to have it back.
    sys.setswitchinterval(0.001)
    tune_for_requests()
    keep_trimming()
    logging.basicConfig(format="%(asctime)s %(message)s")
    # Uvicorn raises the signal again once it has shut down. This lets the children be stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # Without this, each answer on a kept connection waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _server(*, expects_crowd: bool) -> uvicorn.Server:
    from app.application import create_application  # slow, so the worker starts meanwhile

    # Uploads wait in a temporary file, and the system's folder for those may be small.
    tempfile.tempdir = str(data_folder("scratch"))
    configuration = uvicorn.Config(
        create_application(),
        access_log=False,  # it would write private links; `app.http.access_log` does not
        log_level="warning",
        server_header=False,
        forwarded_allow_ips=settings().trusted_proxies,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=4,
    )
    gc.freeze()  # or full collections walk all that was imported, and stall a page
    if expects_crowd:
        threading.Thread(target=_warm_up, daemon=True).start()
    return uvicorn.Server(configuration)


def _warm_up() -> None:
    from app.warming import warm_up

    warm_up()
    gc.freeze()


def _announce(host: str, port: int) -> None:
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = settings().url.rstrip("/") or f"http://{shown}:{port}"
    with session() as db:
        secret = first_account_secret(db)
    if secret:
        print(f"Create the first account at {address}/welcome/{secret}", flush=True)
    print(f"Aboutness is at {address}/", flush=True)


@contextmanager
def _child(name: str, command: list[str], *descriptors: int) -> Iterator[None]:
    """A process that is started again whenever it dies, and stops when this process does."""
    stopping = threading.Event()
    childs_end, our_end = os.pipe()

    def keep_running() -> None:
        while True:
            status = subprocess.call(command, stdin=childs_end, pass_fds=descriptors)
            if stopping.wait(1):
                return
            log.warning("%s ended with status %s, and is being started again.", name, status)

    keeper = threading.Thread(target=keep_running, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(our_end)
        keeper.join()
