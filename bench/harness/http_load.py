"""Calls to a counter over HTTP, from wrk."""

import json
import subprocess

import servers

ROUTE = "/v1/actors/counter/call"


def load(client, connections, seconds):
    """Nanoseconds for each call. The counter must rise by one for each."""

    def total():
        return json.loads(client.ask(f"POST {ROUTE}", '["add",0]'))["reply"]

    before = total()
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", "bench/harness/calls.lua",
               "-H", f"Authorization: Bearer {servers.TOKEN}", f"http://127.0.0.1:{client.port}{ROUTE}"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=seconds + 30).stdout
    answers, microseconds, errors = map(int, printed.splitlines()[-1].split())
    # wrk leaves a call unanswered on each connection when it stops, and so did the run before.
    uncounted = total() - before - answers
    if errors or not 0 <= uncounted <= 2 * connections:
        raise RuntimeError(f"{answers} answers, {errors} errors, and the counter is {uncounted} ahead")
    return microseconds * 1e3 / answers


def measure(server, connections):
    with server() as client:
        load(client, connections, 2)  # So that workerd's JavaScript is compiled.
        return load(client, connections, 3), "every call counted"
