"""Live components, whose JavaScript the server hands out from ``assets``."""

from collections.abc import Callable
from typing import Any

import streamlit as st

# Every page is one step below the app's root, wherever a proxy has put that.
_LOADER = """
const {{ default: draw }} = await import(new URL("assets/{name}.js", location.href));
export default draw;
"""


def mount(name: str, key: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> Any:
    """Show ``assets/<name>.js`` with ``data``. The same ``key`` updates it in place."""
    component = st.components.v2.component(name, js=_LOADER.format(name=name), isolate_styles=False)
    # Streamlit keeps "__" in component keys for itself.
    return component(key=key.replace("__", "_-"), data=data, **callbacks)  # type: ignore[arg-type]
