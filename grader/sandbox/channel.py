"""Lines of JSON over a socket, with a deadline and a size limit."""

import json
import socket
import time
from typing import Any

MAX_MESSAGE_BYTES = 32 * 2**20


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._received = bytearray()

    def send(self, message: object, seconds: float | None = None) -> None:
        self._connection.settimeout(seconds)
        self._connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, seconds: float | None = None) -> Any:
        """The next message. After a TimeoutError, a further call carries on with the same one."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while not self._received.endswith(b"\n"):
            if deadline and time.monotonic() > deadline:
                raise TimeoutError
            self._connection.settimeout(deadline and max(deadline - time.monotonic(), 1e-3))
            chunk = self._connection.recv(2**20)
            if not chunk:
                raise ConnectionError("the other end has gone")
            self._received += chunk
            if len(self._received) > MAX_MESSAGE_BYTES:
                raise ConnectionError("the message is too long")
        line, self._received = self._received, bytearray()
        return json.loads(line)

    def close(self) -> None:
        self._connection.close()
