"""Times each HTTP route from one client, on a server with many scopes, programs and children."""

import statistics
import time

import inputs
import servers

ADD = '["add",1]'
START = '{"program":"worker","arg":0}'
START_CHILD = '{"program":"worker","arg":0,"supervisor":"root"}'
CHILD = "/v1/supervisors/root/children/c7"


def cycles(size):
    """Lists of requests that together leave the server as it was.

    Each is a request, a body, and for one that is timed its job, and a remark for its name.
    """
    records = inputs.records(size)
    alone = [
        ("GET /", "", "constant"),
        ("GET /healthz", "", "constant"),
        ("POST /v1/actors/c1/call", ADD, "constant"),
        ("POST /v1/actors/c2/call", f'["set",{records}]', "linear", "large"),
        ("POST /v1/actors/c1/call?start=worker", ADD, "constant"),
        ("POST /v1/actors/c1/cast", ADD, "constant"),
        ("POST /v1/actors/c1/send", ADD, "constant"),
        ("POST /v1/actors/c1/upgrade", '{"program":"worker"}', "constant"),
        ("GET /v1/actors/c1", "", "constant"),
        ("GET /v1/actors?after=c5", "", "constant"),
        ("POST /v1/programs/p1/run", '{"args":[1]}', "constant"),
        ("POST /v1/programs/p1/run", f'{{"args":[{records}]}}', "linear", "large"),
        *[(f"GET {path}", "", "linear") for path in (
            "/v1/supervisors", "/v1/supervisors/root", "/v1/pool", "/v1/scopes", "/v1/overview", "/metrics")],
    ]
    return [
        *([step] for step in alone),
        [("PUT /v1/actors/new", START, "constant"), ("DELETE /v1/actors/new", "", "constant")],
        [("PUT /v1/actors/new", START_CHILD, "constant", "child"), ("DELETE /v1/actors/new", "", "constant", "child")],
        [("PUT /v1/programs/new", inputs.source(1), "constant"), ("DELETE /v1/programs/new", "", "constant")],
        [("PUT /v1/programs/new", inputs.source(size), "linear", "large"), ("DELETE /v1/programs/new", "")],
        [("PUT /v1/scopes/new", "{}", "constant"), ("DELETE /v1/scopes/new", "", "constant")],
        [(f"POST {CHILD}/terminate", "", "constant"), (f"POST {CHILD}/restart", "", "constant")],
        [(f"POST {CHILD}/terminate", ""), (f"DELETE {CHILD}", "", "constant"), ("PUT /v1/actors/c7", START_CHILD)],
    ]


def median_times(client, cycle):
    times = [[] for _ in cycle]
    end = time.monotonic() + 0.1
    while len(times[0]) < 3 or time.monotonic() < end:
        for (request, body, *_), so_far in zip(cycle, times):
            start = time.perf_counter_ns()
            client.ask(request, body)
            so_far.append(time.perf_counter_ns() - start)
    return map(statistics.median, times)


def sweep(size, folder, is_wanted):
    """Yields a name, a job and nanoseconds for each."""
    with servers.hostel(inputs.config(folder, size)) as client:
        for cycle in cycles(size):
            names = [", ".join([step[0], *step[3:]]) if len(step) > 2 else None for step in cycle]
            if any(name and is_wanted(name) for name in names):
                for name, step, median in zip(names, cycle, median_times(client, cycle)):
                    if name:
                        yield name, step[2], median
