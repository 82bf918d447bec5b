"""A proxy on loopback in front of a test's own PostgreSQL, with the faults of a network."""

import socket
import threading
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.managers import BaseManager


class Proxy:
    def __init__(self, target):
        self._target = str(target)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._answers_lost = 0
        self._doomed = None
        self._is_whole = threading.Event()
        self._is_whole.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def string(self, database_name):
        port = self._listener.getsockname()[1]
        return f"host=127.0.0.1 port={port} user=gatherd dbname={database_name}"

    def answers_lost(self):
        return self._answers_lost

    def cut(self):
        """Nothing passes, and neither end is told. What was sent arrives once it is mended."""
        self._is_whole.clear()

    def mend(self):
        self._is_whole.set()

    def lose_answer_to(self, text):
        """The next request with this text arrives, and its connection ends before the answer."""
        self._doomed = text

    def _accept(self):
        with suppress(OSError):
            while True:
                world, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[world], daemon=True).start()

    def _serve(self, world):
        with world, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
            world.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._is_whole.wait()
            server.connect(self._target)
            is_doomed = threading.Event()
            answers = threading.Thread(target=self._answer, args=[server, world, is_doomed])
            answers.daemon = True
            answers.start()
            for data in self._read(world):
                if self._doomed and self._doomed in data:
                    self._doomed = None
                    is_doomed.set()
                server.sendall(data)
            server.shutdown(socket.SHUT_WR)
            answers.join()

    def _answer(self, server, world, is_doomed):
        with suppress(OSError):
            for data in self._read(server):
                if is_doomed.is_set():
                    self._answers_lost += 1
                    break
                world.sendall(data)
            world.shutdown(socket.SHUT_RDWR)

    def _read(self, source):
        with suppress(OSError):
            while data := source.recv(65536):
                self._is_whole.wait()
                yield data
        self._is_whole.wait()


class Host(BaseManager):
    pass


Host.register("Proxy", Proxy)


def start_proxy(test):
    """For a test on PostgreSQL. It is a process, so that a busy test does not slow it."""
    host = test.enterContext(Host(ctx=get_context("spawn")))
    return host.Proxy(test.cluster.socket)
