"""The workbench: a page in `static/`, and the server behind it. Start reading at `app.py`.

The server stores nothing: each request holds the file, the grid or the saved game. Only
`served_file.py` writes, and only under `--write`.
The routes are private to the page, and may change in any release.
"""

from dtengine.web.app import create_app
from dtengine.web.server import address, create_server, listen
from dtengine.web.sources import open_source
