"""One HTML file that needs no network, and in which only our own script and style can run."""

import zlib
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wenheng.core.files import StrPath
from wenheng.core.version import VERSION
from wenheng.core.writing import writing
from wenheng.report.plots import Axis
from wenheng.report.tables import Figure

_SHELL = "wenheng.report"


def pack(data: bytes) -> Markup:
    """Data as the page's script unpacks it. In base 64, no text can close the element it is in."""
    return Markup(b64encode(zlib.compress(data, 4)).decode())


def _inline(package: str, name: str) -> Markup:
    """The shell's asset followed by the tool's."""
    assets = (
        files(_SHELL) / "assets" / f"shell.{name}",
        files(package) / "assets" / f"page.{name}",
    )
    return Markup("\n".join(asset.read_text("utf-8") for asset in assets))


def _source(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def write_page(path: StrPath, package: str, blocks: Mapping[str, Markup], **context: Any) -> None:
    """Render a tool's page: page.html, page.css and page.js in the assets folder of `package`.

    page.html extends shell.html. `blocks` are packed data by name, for the script's `unpack`.
    """
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(name, "assets") for name in (package, _SHELL)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["axis_over"] = Axis.over
    environment.tests["figure"] = lambda cell: isinstance(cell, Figure)
    environment.filters["count"] = "{:,.0f}".format
    style, script = _inline(package, "css"), _inline(package, "js")
    policy = (
        f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    shell = {"style": style, "script": script, "policy": policy, "version": VERSION}
    with writing(path) as file:
        template = environment.get_template("page.html")
        file.writelines(template.generate(blocks=blocks, **shell, **context))
