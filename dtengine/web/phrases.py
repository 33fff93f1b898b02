"""The page's own words. They are translated here, like all others, and sent when it starts."""

from dtengine.i18n import N_

PHRASES = {
    # Every view
    "table": N_("Table"),
    "grid": N_("Grid"),
    "game": N_("Game"),
    "examples": N_("Examples"),
    "language": N_("Language"),
    "scheme": N_("Light or dark"),
    "open": N_("Open"),
    "undo": N_("Undo"),
    "offline": N_("The engine does not answer. Is `dtengine serve` still running?"),
    "forgetful": N_("This browser will not keep your work. Download it before you reload."),
    # Table
    "text": N_("The table's text"),
    "choice": N_("Which of the file's tables"),
    "download": N_("Download"),
    "as_typed": N_("as typed"),
    "complete": N_("Complete"),
    "simplify": N_("Simplify"),
    "findings": N_("Findings"),
    "unchecked": N_("Not checked"),
    "overtaken": N_("The text changed in the meantime, so it was left as it is."),
    # Both boards
    "board": N_("The board. Arrow keys move the cursor, and Enter places a piece."),
    "chart": N_("Population, by generation"),
    "generation": N_("Generation"),
    "size": N_("Size"),
    "wrap": N_("Edges wrap"),
    # Grid
    "play": N_("Run"),
    "pause": N_("Pause"),
    "step": N_("Step"),
    "marks": N_("Marks"),
    "speed": N_("Speed"),
    "patterns": N_("Pattern"),
    "random": N_("Random"),
    "clear": N_("Clear"),
    "tool": N_("What a click does"),
    "sprinkle": N_("Sprinkle"),
    "point": N_("Point at a cell to light up the rule that decides it."),
    "mend": N_("Go to the table"),
    # Game
    "black": N_("Black"),
    "white": N_("White"),
    "empty": N_("Empty"),
    "death": N_("will die"),
    "birth": N_("will be born"),
    "replay": N_("Replay"),
    "stepwise": N_("Step by step"),
    "next": N_("Next generation"),
    "save": N_("Save"),
    "new_game": N_("New game"),
    "how_to_play": N_(
        "Place five pieces each, in turn, and one more every ten generations."
        " Be the only population left when an immigration is due, and you win."
    ),
    "human": N_("A person"),
    "computer": N_("The computer"),
    "at_random": N_("Random moves"),
    "first": N_("First to immigrate"),
    "larger": N_("The larger population"),
    "smaller": N_("The smaller population"),
    "stable": N_("On a stable board"),
    "play_on": N_("The game goes on"),
    "a_draw": N_("It is a draw"),
    "majority": N_("The majority wins"),
    "limit": N_("Last generation"),
    "start": N_("Start"),
    "cancel": N_("Cancel"),
}
