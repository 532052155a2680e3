"""The real nginx on the shipped configuration. Only its port, its files and the services' addresses differ."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from tests.support import eventually, programs
from tests.support.deployment import ROOT, http


@contextmanager
def nginx(folder: Path, port: int, services: Mapping[str, Sequence[int]]) -> Iterator[str]:
    shipped = (ROOT / "deploy/nginx/nginx.conf").read_text()
    assert "listen 8080;" in shipped
    config = shipped.replace("/tmp/", f"{folder}/").replace("/dev/stdout", f"{folder}/access.log")
    config = config.replace("listen 8080;", f"listen 127.0.0.1:{port};")
    # Started by root, its workers would be nobody, who cannot enter the test's folder.
    (folder / "nginx.conf").write_text(("user root;\n" if os.geteuid() == 0 else "") + config)
    with (folder / "upstreams.conf").open("w") as upstreams:
        for name, ports in services.items():
            servers = "".join(f"server 127.0.0.1:{each} max_fails=0; " for each in ports)
            upstreams.write(f"upstream {name} {{ zone {name} 64k; {servers}keepalive 64; }}\n")
    url, command = f"http://127.0.0.1:{port}", [programs.nginx(), "-e", "stderr", "-c", folder / "nginx.conf"]

    def listens():
        assert process.poll() is None, (folder / "error.log").read_text()
        with suppress(httpx2.TransportError):
            return http.get(f"{url}/metrics")

    with (
        (folder / "error.log").open("w") as log,
        subprocess.Popen([*command, "-g", "daemon off;"], stderr=log) as process,
    ):
        try:
            eventually(listens, "nginx to listen")
            yield url
        finally:
            process.terminate()
