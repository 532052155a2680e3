"""What the tests of this folder share."""

import threading
from contextlib import contextmanager

import psutil

from tests.support.deployment import ONE_OF_EACH

KB, MB = 2**10, 2**20
ONE_PROCESS = dict.fromkeys(ONE_OF_EACH, 0) | {"all": 1}
"""Replicas for a deployment on Kafka that starts quickly."""
ASKS = {"name": "asks", "action": "wire", "requiresApproval": True}


def kafka_request(ws, request_id, agent="bot", **fields):
    where = {"org": ws.org, "workspace": ws.name, "user": "robot"}
    return {**where, "requestId": request_id, "agent": agent, "input": "Go", **fields}


def updates(ws, status):
    """The data of the workspace's events on `run-updates`, by request."""
    events = ws.deployment.topics.events("run-updates", source=f"/{ws.path}", type=f"sayso.run.{status}")
    return {event["data"]["requestId"]: event["data"] for event in events}


def count(deployment, rows, *arguments):
    return deployment.sql(f"SELECT count(*) FROM {rows}", *arguments)[0][0]


@contextmanager
def memory_capped(deployment, growth):
    """Fails if the server's resident memory passes what it is now by more than `growth` bytes."""
    [replica] = deployment.replicas
    process, over = psutil.Process(replica.process.pid), threading.Event()
    sizes = [process.memory_info().rss]

    def measure():
        while not over.wait(0.005):
            sizes.append(process.memory_info().rss)

    meter = threading.Thread(target=measure)
    meter.start()
    try:
        yield
    finally:
        over.set()
        meter.join()
    grown = max(*sizes, process.memory_info().rss) - sizes[0]
    assert grown <= growth, f"The server grew by {grown // MB} MB"
