"""The gate for a team's build: its settings, and the findings that it has accepted.

Start at `run.py`, which only `check` imports. `settings.py` reads `dtengine.toml`, and
`ignoring.py` applies its `ignore`. `baseline/` is imported only where there is a baseline.
"""

from dtengine.gate.codes import CODES
from dtengine.gate.paths import relative_name
from dtengine.gate.settings import Settings, SettingsFinder, blank_for, parse_toml
