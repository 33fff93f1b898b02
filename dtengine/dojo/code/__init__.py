"""The group's own code: its starter files, its unit tests, and the next test to write.

Each programming language is one file of templates in `languages/`, which `templates` fills in.
"""

from dtengine.dojo.code.templates import LANGUAGES
