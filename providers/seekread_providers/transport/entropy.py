"""primp's first handshake in a process takes 20 to 50 ms longer, while AWS-LC seeds itself from CPU jitter.

That needs no Python, so it can be done on another core while the rest is still being imported.
https://aws.github.io/aws-lc-rs/resources.html#entropy-configuration
"""

import socket
from contextlib import suppress

import primp

_SECONDS = 0.01


def gather() -> None:
    """Start a handshake with a socket of our own, which never answers. Call it on a thread.

    primp also reads the system's certificates now, and keeps them for later clients.
    """
    with suppress(OSError, primp.PrimpError), socket.create_server(("127.0.0.1", 0)) as listener:
        ourselves = f"https://127.0.0.1:{listener.getsockname()[1]}"
        # It is the proxy too, or the user's own would be asked for it.
        primp.Client(proxy=ourselves, timeout=_SECONDS).get(ourselves)
