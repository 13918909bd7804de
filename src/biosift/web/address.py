"""Where the server listens, and the rule that any address but loopback needs a token."""

import errno
import ipaddress
import re
import socket

from biosift.errors import InputError, option

_TOKEN = re.compile(r"[!-~]{16,200}")  # what a header carries unchanged
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


def is_loopback(host: str) -> bool:
    """Tell whether a host is this computer. A name is not looked up, as it can lead anywhere."""
    try:
        return ipaddress.ip_address(host.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_access(host: str, token: str | None) -> None:
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError(f"A token is 16 to 200 ASCII characters, with no spaces. {_MAKE_ONE}")
    if token is None and not is_loopback(host):
        raise InputError(
            f"{option('host', host)} lets other computers read and change the library, so it "
            f"needs a token in BIOSIFT_TOKEN or {option('token')}. {_MAKE_ONE}"
        )


def listen(host: str, port: int) -> socket.socket:
    host = "127.0.0.1" if host.lower() == "localhost" else host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, ValueError) as error:  # the last two: a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Choose another with {option('port')}; 0 takes a free one."
            ) from None
        raise InputError(
            f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}. "
            f"Check {option('host')} and {option('port')}."
        ) from None
    # asyncio sets this only on sockets of its own. Without it, each reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url(listener: socket.socket) -> str:
    """An address that a browser on this computer can open."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
