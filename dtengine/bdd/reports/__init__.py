"""Shows a run as text or JUnit XML. `coverage` is slow to import, so it is imported by name."""

from dtengine.bdd.reports.junit import junit_xml
from dtengine.bdd.reports.text import failure_text, run_text, table_text
