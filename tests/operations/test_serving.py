import os
import signal

import requests

from app.http.templating import templates
from app.warming import warm_up
from tests.support.server import Server, is_alive
from tests.support.waiting import eventually


def test_a_second_process_serves_is_replaced_and_ends_with_the_first(installation, tmp_path):
    with Server(tmp_path / "log", "--no-worker", "--processes", "2") as server:
        [second] = eventually(lambda: server.children("serve"))
        server.process.send_signal(signal.SIGSTOP)
        assert requests.get(f"{server.url}/healthz", timeout=120).json() == {"status": "ok"}
        server.process.send_signal(signal.SIGCONT)
        second.kill()
        [third] = eventually(lambda: [one for one in server.children("serve") if one != second])
        os.kill(server.process.pid, signal.SIGKILL)
        eventually(lambda: not is_alive(third))


def test_warming_up_loads_the_desk(installation):
    templates.cache.clear()
    warm_up()
    assert "catalogue/review.html" in [name for _, name in templates.cache]
