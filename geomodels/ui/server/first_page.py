"""The HTML that starts the dashboard in a browser: Streamlit's own, told where the server is.

Left to itself on a deep link, Streamlit first looks for the server under the page's name.
"""

import json
from importlib.resources import files

from starlette.convertors import StringConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

# Every page is one step below the app's root, so the root is known without the public address.
_SCRIPT = """<script>
if (!location.pathname.startsWith({root})) location.replace({root} + location.search);
window.__streamlit = {{ BACKEND_BASE_URL: new URL(".", location.href).href }};
</script>"""


class _PageName(StringConvertor):
    regex = "[a-z]*"  # unlike favicon.png


def route(prefix: str) -> Route:
    script = _SCRIPT.format(root=json.dumps(f"{prefix}/"))
    html = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    html = html.replace("</title>", f"</title>{script}", 1)

    async def respond(_request: Request) -> HTMLResponse:
        return HTMLResponse(html, headers={"cache-control": "no-cache"})

    register_url_convertor("page_name", _PageName())
    return Route("/{name:page_name}", respond)
