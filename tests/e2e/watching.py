"""Reads a server's pages, as Prometheus would."""

import http.client
import re
from contextlib import closing

from harness import PATIENCE_S, wait_until


def metrics_port(server):
    found = wait_until(lambda: re.findall(r":(\d+)/metrics", server.log()), "the metrics' port")
    return int(found[-1])


def fetch(server, path, method="GET"):
    """The response, with its body as `text`."""
    client = http.client.HTTPConnection("127.0.0.1", metrics_port(server), timeout=PATIENCE_S)
    with closing(client):
        client.request(method, path)
        response = client.getresponse()
        response.text = response.read().decode()
        return response
