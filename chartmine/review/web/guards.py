"""What stands between a browser and the routes: whose requests are heard, and what a page may load."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chartmine.review.web.wire import problem

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # The browser then refuses to parse any string as markup, whatever a script asks of it.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _hostname(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None


def _from_elsewhere(scope: Scope, headers: Headers) -> bool:
    """A link from another site may open the page, which holds no data. Nothing else may come from one."""
    if scope["method"] == "GET" and scope["path"] == "/":
        return False
    # Another port of this host is `same-site`, and gets this one's cookies.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only to loopback and over TLS.
    host = headers["host"].lower()
    return headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")


class Guards:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        """Requests may name `hosts`, loopback, or the address at which they arrived."""
        self._app = app
        self._hosts = {host.lower() for host in (*hosts, *_LOOPBACK)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        arrived_at = (scope.get("server") or ("localhost",))[0]
        if _hostname(headers.get("host", "")) not in {*self._hosts, arrived_at}:
            return problem(400, "this server does not answer to that host name: see --allow-host")
        if _from_elsewhere(scope, headers):
            return problem(403, "requests from other sites are refused")
        # No form can send this type, and no script on another site can without first asking leave.
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] not in ("GET", "HEAD") and kind != "application/json":
            return problem(415, "send application/json")
        return None
