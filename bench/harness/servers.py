"""HTTP servers that listen on a free loopback port for the length of a `with` block."""

import contextlib
import glob
import itertools
import json
import os
import secrets
import socket
import subprocess

HOSTEL = "build/release/bin/hostel"
TOKEN = secrets.token_hex(16)


class Client:
    """One connection, which is kept open. `http.client` takes longer than most of the routes do."""

    def __init__(self, port):
        self.port = port
        self.connection = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.answers = self.connection.makefile("rb")

    def ask(self, request, body=""):
        """The body of the answer to a request such as `GET /path`. Any status but success is an error."""
        self.connection.sendall(f"{request} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
                                f"Content-Length: {len(body)}\r\n\r\n{body}".encode("ascii"))
        status, *fields = itertools.takewhile(bytes.strip, self.answers)
        text = self.answers.read(next(int(field[15:]) for field in fields if field.startswith(b"Content-Length:")))
        if not status.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"{request}: {status.decode()}{text.decode()}")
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
            with client.connection, client.answers:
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
