from typing import Any

from dtengine.cli.common import rewriting
from dtengine.cli.common.options import subcommand
from dtengine.report.rewriting import simplified


@subcommand(
    "simplify", "dojo28::1 --otherwise 0 --to dojo", "life --diff", "examples/leap.dt -o short.dt"
)
@rewriting.rewrite_options
def command(**options: Any) -> None:
    """Write a smaller table that is proved equal."""
    rewriting.run(simplified, **options)
