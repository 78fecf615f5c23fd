"""Listening, and stopping in good order."""

import errno
import ipaddress
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from chartmine.errors import UsageError

GRACE_SECONDS = 10
"""How long requests under way may take once the server is told to stop."""


def is_loopback(host: str) -> bool:
    """No name but `localhost` counts, since another could come to mean any address."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (TypeError, UnicodeError) as error:
        raise UsageError(f"{host!r} is no host name or address") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(
                f"port {port} is in use: stop what holds it, or pass another with --port"
            ) from error
        raise OSError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    # asyncio leaves Nagle's algorithm on for such a socket, and each reply's body then waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_of(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def stop_on_signals(server: uvicorn.Server) -> None:
    """Once stopped, uvicorn raises the signal again, which would end the process before it has flushed."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, server.handle_exit)
