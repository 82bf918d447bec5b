"""The stock client over a WebSocket, as docs/protocol.md has it, on python3-websockets."""

import select
import socket
import ssl
from typing import Any

import websockets.client
from websockets.frames import Opcode
from websockets.http11 import Response
from websockets.uri import parse_uri

from stock_client import PATIENCE_S, TURN_S, Client, Disconnected
from stock_datagrams import Address

CLOSE_CODE_BASE = 4000
RECEIVE_BUFFER_SIZE = 8192  # so that a test can fill it

# The library renamed it in version 11.
Protocol = getattr(websockets.client, "ClientProtocol", None) or websockets.client.ClientConnection


class Refused(Exception):
    """The server would not upgrade the connection. Its argument is the HTTP status."""


class WebClient(Client):
    """`headers` are added to its request. `named` is the server as an address bar would have it."""

    def __init__(
        self,
        address: Address,
        headers: list[tuple[str, str]] | None = None,
        named: str = "localhost",
        tls: ssl.SSLContext | None = None,
        **keys: Any,
    ) -> None:
        self.socket = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_SIZE)
        self.socket.settimeout(PATIENCE_S)
        self.socket.connect(address)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=named)
        self.protocol = Protocol(parse_uri(f"ws://{named}/ws"), subprotocols=["gather"])
        self._headers = headers or []
        self._is_upgraded = False
        super().__init__(address, **keys)

    def close(self) -> None:
        self.socket.close()

    def upgrade(self) -> None:
        """For a test that will not join."""
        self._wait(self._is_open, "the upgrade")

    def flush(self) -> None:
        self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def _open(self) -> None:
        request = self.protocol.connect()
        for name, value in self._headers:
            request.headers[name] = value
        self.protocol.send_request(request)
        self.flush()

    def _is_open(self) -> bool:
        return self._is_upgraded

    def _send_packet(self, channel: int, data: bytes) -> None:
        if not self.protocol.close_rcvd:
            self.protocol.send_binary(bytes([channel]) + data)
            self.flush()

    def _serve(self) -> None:
        if not select.select([self.socket], [], [], TURN_S)[0]:
            return
        self.socket.setblocking(False)
        try:
            data = self.socket.recv(65536)
        except ssl.SSLWantReadError:
            return
        finally:
            self.socket.settimeout(PATIENCE_S)
        if not data:
            self._ending = Disconnected(0, self._farewell)
            return
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            if isinstance(event, Response):
                if event.status_code != 101:
                    raise Refused(event.status_code)
                self._is_upgraded = True
            elif event.opcode == Opcode.BINARY:
                self._take_packet(event.data[0], bytes(event.data[1:]))
            elif event.opcode == Opcode.CLOSE:
                number = self.protocol.close_rcvd.code - CLOSE_CODE_BASE
                self._ending = Disconnected(number, self._farewell)
        self.flush()
