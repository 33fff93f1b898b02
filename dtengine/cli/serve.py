import sys
from threading import Thread

import click

from dtengine.cli.common.options import blank_option, subcommand
from dtengine.cli.common.output import echo
from dtengine.i18n import _, language


@subcommand("serve", "", "dojo28::1", "two-strains --port 8000 --no-browser")
@click.argument("source", metavar="[TABLE]", default="life")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="By default the same one each time, or any free one if that is taken.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@blank_option
def command(source: str, port: int | None, no_browser: bool) -> None:
    """Open the workbench in a browser: edit a table, run its grid, play Immigration.

    Only this computer can reach it. TABLE is read once, and never written.
    """
    # Imported here, so that `dtengine --help` does not wait for them.
    import webbrowser

    from dtengine.web import address, create_app, create_server, listen, open_source

    given = open_source(source)
    with listen(port) as listener:
        url = address(listener)
        echo(_("The workbench is at {address} (Ctrl-C stops it)", address=url))
        sys.stdout.flush()
        if not no_browser:  # in a thread, because a text browser blocks until it is closed
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        create_server(create_app(given, language())).run([listener])
