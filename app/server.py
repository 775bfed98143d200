"""`aboutness serve`: the web server, with one worker as its child."""

import subprocess
import sys

import uvicorn

from app.accounts.signing_in import first_account_secret
from app.db import session
from app.schema import migrate
from app.web.application import create_application


def serve(host: str, port: int) -> None:
    migrate()
    address = f"http://{host}:{port}"
    with session() as db:
        secret = first_account_secret(db)
    if secret:
        print(f"Create the first account at {address}/welcome/{secret}", flush=True)
    print(f"Aboutness is at {address}/", flush=True)
    worker = subprocess.Popen([sys.executable, "-m", "app", "worker"])
    try:
        uvicorn.run(create_application(), host=host, port=port, access_log=False)
    finally:
        worker.terminate()
        worker.wait()
