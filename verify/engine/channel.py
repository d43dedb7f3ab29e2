"""Messages between the pool and one of its own workers."""

import os
import pickle
import struct
from typing import Any

_HEADER = struct.Struct("!Q")


class Channel:
    """A pair of pipes. Nothing is read ahead, so `select` on `incoming` tells whether a message waits."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = incoming
        self.outgoing = outgoing

    def send(self, message: object) -> None:
        body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        rest = memoryview(_HEADER.pack(len(body)) + body)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def receive(self) -> Any:
        """Raises EOFError once the other end has gone."""
        (size,) = _HEADER.unpack(self._read(_HEADER.size))
        return pickle.loads(self._read(size))

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (chunk := os.read(self.incoming, min(size - len(data), 2**16))):
                raise EOFError
            data += chunk
        return data
