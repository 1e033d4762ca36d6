"""Rows of cells as the bytes of each format."""

import csv
import datetime
import io
import itertools
import zipfile
from pathlib import Path
from typing import NamedTuple

import openpyxl
import xlwt
from odf import opendocument, table, text


class Formatted(NamedTuple):
    """A number as a workbook stores it, and the format that it is shown in."""

    value: float
    code: str


def delimited(rows, delimiter=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue().encode(encoding)


def xlsx(sheets, merges=(), cells=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([_xlsx_cell(sheet, cell) for cell in row])
    for merge in merges:
        sheet.merge_cells(merge)
    for address, value in (cells or {}).items():
        sheet[address] = value
    return _saved(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if isinstance(cell, Formatted):
                    sheet.write(r, c, cell.value, xlwt.easyxf(num_format_str=cell.code))
                else:
                    sheet.write(r, c, cell)
    return _saved(book)


def ods(sheets, stray=None):
    """``stray`` is the rows and columns to skip before one last cell."""
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            sheet.addElement(_ods_row(map(_ods_cell, row or [""])))
        if stray:
            sheet.addElement(_ods_row([table.TableCell()], numberrowsrepeated=stray[0]))
            gap = table.TableCell(numbercolumnsrepeated=stray[1])
            sheet.addElement(_ods_row([gap, _ods_cell("x")]))
        book.spreadsheet.addElement(sheet)
    return _saved(book)


def long_ods(rows):
    """As `ods` for one sheet of plain cells, but quick. Equal neighbours repeat."""
    xml = []
    for row in rows:
        xml.append("<table:table-row>")
        for value, same in itertools.groupby(row):
            count = len(list(same))
            repeats = f' table:number-columns-repeated="{count}"' if count > 1 else ""
            kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
            xml.append(f"<table:table-cell{repeats} office:value-type={kind}>")
            xml.append(f"<text:p>{value}</text:p></table:table-cell>")
        xml.append("</table:table-row>")
    content = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
        f"{''.join(xml)}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    return repacked(ods({"S": []}), content=content.encode())


def repacked(raw, **replaced):
    """A workbook with some parts replaced, named by their stems."""
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(raw)) as old,
        zipfile.ZipFile(out, "w", 8, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, replaced.get(Path(name).stem, old.read(name)))
    return out.getvalue()


def _xlsx_cell(sheet, value):
    if not isinstance(value, Formatted):
        return None if value == "" else value
    cell = openpyxl.cell.Cell(sheet, value=value.value)
    cell.number_format = value.code
    return cell


def _ods_row(cells, **attributes):
    row = table.TableRow(**attributes)
    for cell in cells:
        row.addElement(cell)
    return row


def _ods_cell(value):
    if isinstance(value, Formatted):
        return _formatted_ods_cell(*value)
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value)
    cell = table.TableCell(valuetype="string") if value else table.TableCell()
    if value:
        cell.addElement(text.P(text=value))
    return cell


def _formatted_ods_cell(value, code):
    """As LibreOffice saves it: the format decides the type."""
    if "yy" in code:
        day = datetime.datetime(1899, 12, 30) + datetime.timedelta(value)
        return table.TableCell(valuetype="date", datevalue=day.isoformat())
    if ":" in code:
        minutes, seconds = divmod(round(value * 86_400, 3), 60)
        time = f"PT{minutes // 60:02.0f}H{minutes % 60:02.0f}M{seconds:02g}S"
        return table.TableCell(valuetype="time", timevalue=time)
    is_scaled = "%" in code.replace('"%"', "").replace("\\%", "")
    return table.TableCell(valuetype="percentage" if is_scaled else "float", value=value)


def _saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
