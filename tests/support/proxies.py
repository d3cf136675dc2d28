"""Real proxies on loopback. Whatever host is asked for, each connects only to one Server of the test's."""

import select
import socket
import threading
from base64 import b64decode
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class _Relay(StreamRequestHandler):
    rbufsize = 0
    disable_nagle_algorithm = True  # or a reply that comes in two pieces waits 40 ms for an acknowledgement

    def relay(self, first=b""):
        with suppress(OSError), socket.create_connection(self.server.upstream.server_address) as upstream:
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            upstream.sendall(first)
            other = {upstream: self.connection, self.connection: upstream}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


class _Http(_Relay):
    def handle(self):
        head = list(iter(self.rfile.readline, b"\r\n"))
        method, target, _ = head[0].decode().split()
        logins = [
            b64decode(line.split()[-1]).decode() for line in head if line.lower().startswith(b"proxy-au")
        ]
        if self.server.login and self.server.login not in logins:
            self.wfile.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            return
        self.server.asked.append(target)
        if method == "CONNECT":
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self.relay(b"" if method == "CONNECT" else b"".join(head) + b"\r\n")


class _Socks(_Relay):
    def handle(self):
        read = self.rfile.read
        read(read(2)[1])
        self.wfile.write(b"\x05\x00")
        host = read(read(1)[0]).decode() if read(4)[3] == 3 else socket.inet_ntoa(read(4))
        self.server.asked.append(f"{host}:{int.from_bytes(read(2))}")
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        self.relay()


class Proxy(ThreadingTCPServer):
    """`scheme` is "http" or "socks5". `asked` lists the targets; an http proxy may demand a `login`."""

    daemon_threads = True

    def __init__(self, scheme, upstream, login=None):
        super().__init__(("127.0.0.1", 0), {"http": _Http, "socks5": _Socks}[scheme])
        self.url = f"{scheme}://127.0.0.1:{self.server_address[1]}"
        self.upstream, self.login, self.asked = upstream, login, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
