import sys
from pathlib import Path
from threading import Thread

import click

from dtengine.cli.common.options import blank_option, subcommand
from dtengine.cli.common.output import echo
from dtengine.cli.common.overwriting import is_shipped
from dtengine.errors import DtengineError
from dtengine.formats import path_of
from dtengine.i18n import _, language
from dtengine.position import Position


@subcommand("serve", "", "dojo28::1", "rules.dmn --write", "two-strains --port 8000 --no-browser")
@click.argument("source", metavar="[TABLE]", default="life")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="By default the same one each time, or any free one if that is taken.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--write", is_flag=True, help="Let the page save to TABLE's file, and reload it.")
@blank_option
def command(source: str, port: int | None, no_browser: bool, write: bool) -> None:
    """Edit and try a table in the browser.

    Only this computer can reach it. Without --write, TABLE is read once, and never written.
    """
    # Imported here, so that `dtengine --help` does not wait for them.
    import webbrowser

    from dtengine.web import address, create_app, create_server, listen, open_source

    app = create_app(open_source(source), language(), _own_file(source) if write else None)
    with listen(port) as listener:
        url = address(listener)
        echo(_("The workbench is at {address} (Ctrl-C stops it)", address=url))
        sys.stdout.flush()
        if not no_browser:  # in a thread, because a text browser blocks until it is closed
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        create_server(app).run([listener])


def _own_file(source: str) -> Path:
    path = path_of(source)
    if path is None or is_shipped(source):
        raise DtengineError(_("--write needs a file of your own"), Position(source))
    return path
