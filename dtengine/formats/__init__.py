"""One module a file format. Each reads into a `Draft`, and `build` makes that a `Table`."""

from dtengine.formats.discovery import gather
from dtengine.formats.loading import load, load_all, loads, path_of, shipped_tables
from dtengine.formats.registry import FORMATS, by_suffix, format_of
from dtengine.formats.rulestring import OTHER_TOPOLOGY, refuse_unsupported
