"""Reading and writing tables, with one folder for each format.

    bytes --reader--> Document --binder--> Model --writer--> bytes

To add a format, give it a folder here and a line in `registry.py`. Its reader has
`read(data, file)`, which cuts the file into the pieces of `common/document.py`; the common binder
does the rest. Its writer has `write(tables)`, and `losses(tables)` if the format cannot hold all of
a table, such as a grid's states. An editor, for `--write`, is optional. `xml/` is a short example.
The reader's `holds_tables(data, file)` says whether a search through a folder should read a file.

`batch` reads the inputs of `decide --batch`, and is imported by its own name.
"""

from dtengine.formats.common.blanks import BLANKS, reading_blanks
from dtengine.formats.discovery import Found, find_tables
from dtengine.formats.loading import (
    choice_in,
    load,
    load_all,
    load_model,
    loads,
    path_of,
    read_model,
)
from dtengine.formats.registry import (
    FORMATS,
    READ_ONLY,
    WORKBOOKS,
    by_suffix,
    format_of,
    is_mostly_data,
    shipped_tables,
)
from dtengine.formats.rulestring import OTHER_TOPOLOGY, refuse_unsupported
