import io

import pytest
from openpyxl import Workbook


@pytest.fixture
def workbook():
    """Makes an xlsx file's bytes from rows for each sheet; `edit` gets the first sheet."""

    def make(edit=None, **sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            page = book.create_sheet(title)
            for row in rows:
                page.append(row)
        if edit:
            edit(book.worksheets[0])
        data = io.BytesIO()
        book.save(data)
        return data.getvalue()

    return make
