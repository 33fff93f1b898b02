"""How much input we take. Each limit is far above real use; see docs/limits.md."""

from dtengine.errors import DtengineError, TableError
from dtengine.i18n import N_, _
from dtengine.position import NOWHERE, Position
from dtengine.records import record


@record
class Limit:
    most: int
    what: str

    def enforce(
        self, amount: int, position: Position = NOWHERE, family: type[DtengineError] = TableError
    ) -> None:
        if amount > self.most:
            raise family(self.message, position)

    @property
    def message(self) -> str:
        return _("past the limit of {most} {what}", most=f"{self.most:,}", what=_(self.what))


FILE_BYTES = Limit(32 * 2**20, N_("bytes in a file"))
LINES = Limit(500_000, N_("lines in a table's file"))
NODES = Limit(1_000_000, N_("values or elements in a YAML or XML file"))
ROWS = Limit(100_000, N_("rows in a table"))
COLUMNS = Limit(500, N_("columns in a table"))
INDEX = Limit(4 * 10**9, N_("rows times segments in a table to be checked"))
STATES = Limit(32, N_("states in a grid table"))
COUNTED_STATES = Limit(4, N_("states counted apart"))
ROW_LENGTH = Limit(100_000, N_("characters in a row"))
EXPRESSION_LENGTH = Limit(50_000, N_("characters in an expression"))
NESTING = Limit(100, N_("levels of nesting"))
DECISIONS = Limit(5_000, N_("decisions, entries and arguments in a DMN file"))
NODES_IN_A_GRAPH = Limit(500, N_("nodes in a JDM graph"))
SUB_DECISIONS = Limit(100, N_("sub-decisions that a JDM graph calls"))
IMPORT_SEARCH = Limit(20_000, N_("files and folders searched for an imported model"))
TYPE_PARTS = Limit(5_000, N_("parts in a DMN type"))
SETTINGS_BYTES = Limit(250_000, N_("bytes in a settings file"))
BATCH_LINE = Limit(2**20, N_("bytes in a line of a batch"))
DIGITS = Limit(1_000, N_("digits in a number"))
EVALUATION_MILLISECONDS = Limit(1_200, N_("milliseconds in working out an expression"))
CALL_DEPTH = Limit(1_000, N_("calls inside each other"))
VALUE_SIZE = Limit(2_000_000, N_("items and characters in a computed value"))
PATTERN_MILLISECONDS = Limit(500, N_("milliseconds in matching a pattern"))
PATTERN_SIZE = Limit(50_000, N_("parts in a pattern, with its repeats written out"))
ANSWER_BYTES = Limit(8 * 2**20, N_("bytes in the answer of a solution"))
FEATURE_LENGTH = Limit(1_000_000, N_("characters in a feature"))
FEATURE_LINES = Limit(15_000, N_("lines in a feature"))
PHRASES_LENGTH = Limit(100_000, N_("characters in `phrases.toml`, or in a step that it makes"))
PHRASE_STEPS = Limit(100, N_("steps and other phrases that a phrase stands for"))
STEP_WORDS = Limit(200, N_("words in a step"))
CELLS = Limit(2**28, N_("cells in a grid"))
SIDE = Limit(2**20, N_("rows or columns in a grid"))
PIXELS = Limit(2**27, N_("pixels in a picture, all its frames together"))
FRAMES = Limit(5_000, N_("frames in a GIF"))
PICTURE_SIDE = Limit(65_535, N_("pixels along the side of a picture"))
DROOLS_OVERLAPS = Limit(250, N_("Drools rules whose actions are merged into one outcome"))
DROOLS_TIES = Limit(30, N_("Drools rules that are merged into one outcome and may conflict"))
SHEET_ROWS = Limit(110_000, N_("rows in a sheet"))
SHEET_TABLES = Limit(1_000, N_("tables in a CSV, xlsx or Markdown file"))
SHEET_CELLS = Limit(2_000_000, N_("cells in a sheet or workbook"))
UNPACKED_BYTES = Limit(64 * 2**20, N_("bytes in a workbook, once unpacked"))
WORKBOOK_ELEMENTS = Limit(1_000_000, N_("XML elements in a workbook"))
COVERED_CELLS = Limit(5_000, N_("cells in a table whose scenarios or coverage are worked out"))
CLASSIFIED_CELLS = Limit(2**20, N_("cells in the box of a pattern that is being classified"))
LAB_GENERATIONS = Limit(1_000_000, N_("generations in a run of the lab"))
LAB_CELLS = Limit(2**26, N_("cells in all the grids that an experiment holds at once"))
BUDGET = Limit(1_000_000, N_("patterns in a search"))
SCENARIO_CELLS = Limit(2**16, N_("cells in the grid that a scenario starts from"))
SCENARIO_GENERATIONS = Limit(10_000, N_("generations in one step of a scenario"))
BOARD_SIDE = Limit(100, N_("rows or columns on the game's board"))
GAME_GENERATIONS = Limit(1_000, N_("generations in a game"))
SAVED_GAME = Limit(100_000, N_("characters in a saved game"))
REQUEST_BYTES = Limit(16 * 2**20, N_("bytes in a request to the workbench"))
WORKBENCH_TEXT = Limit(2_000_000, N_("characters in the workbench's editor"))
WORKBENCH_LINES = Limit(50_000, N_("lines in the workbench's editor"))
WORKBENCH_CELLS = Limit(100_000, N_("cells in a table that the workbench draws"))
WORKBENCH_SIDE = Limit(256, N_("rows or columns in the workbench's grid"))
WORKBENCH_SECONDS = Limit(15, N_("seconds of work in the workbench; the command line has longer"))
