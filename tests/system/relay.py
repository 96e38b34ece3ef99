"""A stretch of network on the loopback, which delays what crosses it and can be cut."""
import contextlib
import queue
import socket
import threading
import time

LOOPBACK = "127.0.0.1"


def in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Relay:
    """Passes connections on to the port `target`, or hangs up on them while that is None."""

    def __init__(self, target=None, delay=0.0):
        self.target, self.delay = target, delay
        self.server = socket.create_server((LOOPBACK, 0))
        self.address = f"{LOOPBACK}:{self.server.getsockname()[1]}"
        self.connections = []
        self.served = bytearray()  # all that has come from the target
        self.lock = threading.Lock()
        in_background(self.accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        hang_up(self.server)
        for connection in [self.server, *self.connections]:
            connection.close()

    def cut(self):
        with self.lock:
            self.target = None
            for connection in self.connections:
                hang_up(connection)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                self.join(self.server.accept()[0])

    def join(self, near):
        with self.lock:
            self.connections.append(near)
            if self.target is None:
                return hang_up(near)
            far = socket.create_connection((LOOPBACK, self.target))
            self.connections.append(far)
        for source, sink, kept in [(near, far, bytearray()), (far, near, self.served)]:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            on_the_way = queue.SimpleQueue()
            in_background(self.take, source, on_the_way, kept)
            in_background(self.deliver, sink, on_the_way)

    def take(self, source, on_the_way, kept):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                on_the_way.put((time.monotonic() + self.delay, data))
                kept += data
        on_the_way.put(None)

    def deliver(self, sink, on_the_way):
        with contextlib.suppress(OSError):
            for due, data in iter(on_the_way.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
        hang_up(sink)
