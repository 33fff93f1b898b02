"""Only our own page may ask. Any site open in the same browser can send requests to loopback."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dtengine.i18n import _

# Any other name is a site that has pointed its own name at this computer.
_OUR_HOSTS = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse(_("the workbench answers only its own page"), 403)
        await (app if _is_ours(scope) else refusal)(scope, receive, send_with_headers)

    return guard


def _is_ours(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    opens_the_page = origin is None and scope["method"] in ("GET", "HEAD")
    return bool(_OUR_HOSTS.fullmatch(host)) and (opens_the_page or origin == f"http://{host}")
