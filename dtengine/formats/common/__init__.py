"""What the formats share: the `document` that readers make, its `binder`, and parts of `writing`.

The modules for CSV, for XML, for editing and for `losses` are imported by their own names.
"""

from dtengine.formats.common.actions import ActionReader
from dtengine.formats.common.binder import bind_table, check_policy, named_tables, with_nulls
from dtengine.formats.common.document import (
    SETTINGS,
    Document,
    NoTableError,
    RawColumn,
    RawRow,
    RawState,
    RawTable,
    Text,
)
from dtengine.formats.common.domains import (
    TYPES,
    listed_words,
    read_domain,
    source_in,
    with_null,
    with_text,
)
from dtengine.formats.common.doubts import (
    Typed,
    are_units,
    doubt,
    other_meaning,
    read_as,
    unclear_numbers,
    value_doubts,
)
from dtengine.formats.common.files import DISK, NO_FILES, Files
from dtengine.formats.common.questions import input_name, read_column
from dtengine.formats.common.rows import (
    DASHES,
    QUOTED,
    WILDCARDS,
    action_text,
    cell_text,
    is_yes_no_cell,
    masked,
    read_row,
    split_outside,
    words,
    write_cells,
    write_rows,
)
from dtengine.formats.common.rules import cell_error
from dtengine.formats.common.settings import HITS, check_version, chosen, declared, stray_setting
from dtengine.formats.common.tokens import TokenParser
