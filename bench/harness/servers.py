"""HTTP servers that listen on a free loopback port for the length of a `with` block."""

import contextlib
import glob
import http.client
import json
import os
import secrets
import subprocess

HOSTEL = "build/release/bin/hostel"
TOKEN = secrets.token_hex(16)


class Client:
    """One connection, which is kept open."""

    def __init__(self, port):
        self.port = port
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)

    def ask(self, method, path, body=None):
        """The body of the answer. Any status but success is an error."""
        self.connection.request(method, path, body and body.encode(), {"Authorization": f"Bearer {TOKEN}"})
        answer = self.connection.getresponse()
        text = answer.read()
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.status} {text.decode()}")
        return text


@contextlib.contextmanager
def serving(command, read_port):
    environment = {**os.environ, "HOSTEL_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            announcement = server.stdout.readline()
            if not announcement:
                raise RuntimeError(f"{command[0]} did not start")
            client = Client(read_port(announcement))
            with contextlib.closing(client.connection):
                yield client
        finally:
            server.terminate()
            try:
                server.wait(10)
            except subprocess.TimeoutExpired:
                server.kill()


def hostel(config="bench/guests/hostel.toml"):
    return serving([HOSTEL, "serve", config, "--listen", "127.0.0.1:0"], lambda line: int(line.rpartition(":")[2]))


def workerd():
    # Not npm's launcher, which would leave the server running when it is ended.
    [program] = glob.glob("build/workerd/node_modules/@cloudflare/workerd-*/bin/workerd")
    command = [program, "serve", "bench/peers/counter.capnp", "--control-fd", "1"]
    return serving(command, lambda line: json.loads(line)["port"])
