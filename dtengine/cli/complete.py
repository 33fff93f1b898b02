from typing import Any

from dtengine.cli.common import rewriting
from dtengine.cli.common.options import subcommand
from dtengine.report.rewriting import completed


@subcommand(
    "complete",
    "dojo28::1 --otherwise unchanged --to dojo",
    "examples/shipping.csv --diff",
    "examples/shipping.yaml -o full.yaml",
)
@rewriting.rewrite_options
def command(**options: Any) -> None:
    """Add a table's impossible and missing rows."""
    rewriting.run(completed, **options)
