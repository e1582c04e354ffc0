"""What the spreadsheet library does not tell about an xlsx file: its size, and bare formulas."""

import io
import re
import zipfile
from html import unescape
from xml.etree import ElementTree

from wenheng.core.errors import InputError
from wenheng.core.files import MOST_HELD

MOST_CELLS = 50_000_000  # empty ones count: the library allocates a sheet's whole rectangle

_CORNER = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
# pandas and openpyxl store a text that starts with "=" as a formula that has no value.
_BARE_FORMULA = rb'<c r="([A-Z]+)(\d+)"[^>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>'

Formulas = dict[int, dict[int, str]]  # by row, from 1, and then by column, from 0


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.get("name", ""): "xl/" + targets[value].removeprefix("/xl/")
        for sheet in sheets
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def inspect(data: bytes, name: str) -> dict[str, Formulas]:
    """Refuse a workbook too large to load. Return each sheet's formulas that have no value."""
    found: dict[str, Formulas] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_HELD:
                raise InputError(f"{name} unpacks past the limit of {MOST_HELD / 1e9:g} GB.")
            for sheet, part in _sheet_parts(archive).items():
                xml = archive.read(part)
                corner = _CORNER.search(xml, 0, 10_000)
                if corner and (_column(corner[1]) + 1) * int(corner[2]) > MOST_CELLS:
                    raise InputError(
                        f"{name}: sheet {sheet} reaches cell {(corner[1] + corner[2]).decode()}, "
                        f"past the limit of {MOST_CELLS:,} cells. Delete stray rows and columns."
                    )
                for column, row, text in re.findall(_BARE_FORMULA, xml) if b"<f>" in xml else ():
                    cells = found.setdefault(sheet, {}).setdefault(int(row), {})
                    cells[_column(column)] = "=" + unescape(text.decode(errors="replace"))
    except (InputError, MemoryError):
        raise
    except Exception:  # another kind of spreadsheet or a damaged one, which the library reports
        return {}
    return found
