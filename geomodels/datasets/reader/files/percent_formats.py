"""Cells that a workbook shows as percentages, as text: it stores 1.5% as 0.015.

Calamine gives no formats, and openpyxl is too slow for a large sheet. So in xlsx and ods, such
cells are rewritten before Calamine reads them. This runs in the workbook's process.
"""

import io
import re
from collections.abc import Iterator
from xml.parsers import expat

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # 0.0"%" shows the sign but does not scale
_NUMBER = rb"-?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_XLSX_CELLS = re.compile(rb"<(\w+:|)sheetData\b")
_XLSX_TYPE = re.compile(rb"""\st=["'](\w+)["']""")
_ODS_PERCENTAGE = re.compile(
    rb'<table:(?:covered-)?table-cell\s[^<>]*?office:value-type="percentage"[^<>]*>'
)
_ODS_VALUE = re.compile(rb'office:value="(%s)"' % _NUMBER)


def as_percentage(fraction: float) -> str:
    """With every digit that is stored, however few are shown."""
    return f"{fraction * 100:.12g}%"


def xlsx_percent_styles(styles: bytes) -> list[int]:
    """Which of the cell styles in ``styles.xml`` show a percentage."""
    codes = dict(_BUILT_IN_FORMATS)
    used: list[str] = []
    parents = [""]

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        format_id = attributes.get("numFmtId", "0")
        if (parents[-1], tag) == ("numFmts", "numFmt"):
            codes[format_id] = attributes.get("formatCode", "")
        elif (parents[-1], tag) == ("cellXfs", "xf"):
            used.append(format_id)
        parents.append(tag)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: parents.pop()
    parser.Parse(styles, True)
    return [style for style, key in enumerate(used) if _is_percent(codes.get(key, ""))]


def xlsx_with_percentages(sheet: bytes, styles: list[int]) -> bytes:
    """A sheet's XML, with text in place of each number that has one of these styles."""
    if not styles or not (start := _XLSX_CELLS.search(sheet)):
        return sheet
    prefix = start[1]
    has_style = rb"""(?=[^<>]*?\bs=["'](?:%s)["'])""" % b"|".join(b"%d" % at for at in styles)
    if 0 in styles:
        has_style = rb"(?:%s|(?![^<>]*?\bs=))" % has_style
    cell = (
        rb"(<%sc)\b%s([^<>/]*+)>\s*+" % (prefix, has_style)
        + rb"(?:<%sf\b[^<>]*+>(?:[^<]*+</%sf>)?\s*+)?" % (prefix, prefix)  # a formula
        + rb"(<%sv>)(%s)(?=<)" % (prefix, _NUMBER)
    )
    return re.sub(cell, _xlsx_text_cell, sheet)


def ods_with_percentages(content: bytes) -> bytes:
    """An ods file's XML, with text in place of each percentage."""
    if b'"percentage"' not in content:
        return content
    return _ODS_PERCENTAGE.sub(_ods_text_cell, content)


def xls_percentages(raw: bytes) -> Iterator[tuple[str, int, int, str]]:
    """Each percentage's sheet, row, column and text. Rows and columns count from 0."""
    import xlrd  # only xls files wait for it

    book = xlrd.open_workbook(
        file_contents=raw,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    codes = {key: form.format_str or "" for key, form in book.format_map.items()}
    styles = {
        style.xf_index
        for style in book.xf_list
        if not style.is_style and _is_percent(codes.get(style.format_key, ""))
    }
    if not styles:
        return
    for sheet in book:
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.xf_index in styles and cell.ctype == xlrd.XL_CELL_NUMBER:
                    yield sheet.name, row, column, as_percentage(cell.value)
        book.unload_sheet(sheet.name)


def _is_percent(code: str) -> bool:
    for_positive_numbers = _LITERAL.sub("", code).split(";")[0]
    return "%" in for_positive_numbers


def _xlsx_text_cell(cell: re.Match[bytes]) -> bytes:
    tag, attributes, value_tag, number = cell.groups()
    if stated := _XLSX_TYPE.search(attributes):
        if stated[1] != b"n":
            return cell[0]
        attributes = attributes.replace(stated[0], b"")
    text = as_percentage(float(number)).encode()
    return b'%s%s t="str">%s%s' % (tag, attributes, value_tag, text)


def _ods_text_cell(tag: re.Match[bytes]) -> bytes:
    if not (value := _ODS_VALUE.search(tag[0])):
        return tag[0]
    text = b'office:string-value="%s"' % as_percentage(float(value[1])).encode()
    return tag[0].replace(value[0], text).replace(b'type="percentage"', b'type="string"')
