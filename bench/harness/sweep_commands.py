"""Times each subcommand of `hostel`, from the start of its process to the end."""

import subprocess
import time

import inputs
import servers


def run(*words, typed=""):
    subprocess.run([servers.HOSTEL, *words], input=typed, text=True, stdout=subprocess.DEVNULL, check=True)


def serve(config):
    with servers.hostel(config) as client:
        client.ask("GET /healthz")


def least_time(action):
    def once():
        start = time.perf_counter_ns()
        action()
        return time.perf_counter_ns() - start

    return min(once() for _ in range(3))


def sweep(size, folder, is_wanted):
    """Yields a name, a job and nanoseconds for each."""
    small = inputs.written(folder / "small.sst", inputs.source(0))
    large = inputs.written(folder / "large.sst", inputs.source(size))
    config = inputs.config(folder, size)
    state = f'call ["set", {inputs.records(size)}]\nstate\n'

    def shell(typed):
        run("shell", inputs.WORKER, "--arg", "0", typed=typed)

    commands = [
        ("run", "constant", lambda: run("run", small, "1")),
        ("run, large program", "linear", lambda: run("run", large, "1")),
        ("run, large argument", "linear", lambda: run("run", small, "--json", str(list(range(size))))),
        ("check", "linear", lambda: run("check", large)),
        ("fmt", "linear", lambda: run("fmt", large)),
        ("fmt --full", "linear", lambda: run("fmt", "--full", large)),
        ("shell, many lines", "linear", lambda: shell('call ["add", 1]\ncast ["add", 1]\nsend 1\nstats\n' * size)),
        ("shell, reloads", "linear", lambda: shell("reload\n" * (size // 10))),
        ("shell, large state", "linear", lambda: shell(state)),
        ("serve, start and stop", "linear", lambda: serve(config)),
    ]
    for name, job, action in commands:
        if is_wanted(f"hostel {name}"):
            yield f"hostel {name}", job, least_time(action)
