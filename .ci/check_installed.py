"""Starts the installed `xmlsearch serve` with no data, and checks that the site is whole."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

command = [Path(sys.executable).with_name("xmlsearch"), "serve", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        site = next(line.split()[-1] for line in server.stdout if line.startswith("Search at"))

        def get(path):
            with build_opener(ProxyHandler({})).open(urljoin(site, path), timeout=30) as response:
                return response.read()

        for page in ("/", "/admin/login/", server.stdout.readline().split()[-1]):
            assets = re.findall(r'"(/static/[^"]+)"', get(page).decode())
            assert assets and all(map(get, assets)), page
        assert json.loads(get("/api/search?q=the"))["total"] > 0
        deadline = time.monotonic() + 60
        while (health := json.loads(get("/health")))["waiting"] or health["running"]:
            assert time.monotonic() < deadline, health
            time.sleep(0.2)
        assert (health["status"], health["failed"]) == ("ok", 0), health
    finally:
        server.terminate()
print("The installed package serves the demo, and its worker does its jobs.")
