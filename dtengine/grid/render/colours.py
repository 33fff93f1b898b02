"""A colour for each state: the table's own, else the one that it is named after, else ours."""

from colorsys import hsv_to_rgb

from PIL import ImageColor

from dtengine.errors import TableError
from dtengine.i18n import _
from dtengine.model import GridSpec, State

Colour = tuple[int, int, int]
PAPER: Colour = (244, 241, 232)
INK: Colour = (32, 36, 44)
BIRTH: Colour = (40, 110, 230)
DEATH: Colour = (220, 50, 47)
_GOLDEN_TURN = 0.618  # hues this far apart stay distinct, however many there are


def state_colours(spec: GridSpec) -> list[Colour]:
    return [_colour(number, state) for number, state in enumerate(spec.states)]


def hex_colours(spec: GridSpec) -> list[str]:
    return ["#{:02x}{:02x}{:02x}".format(*colour) for colour in state_colours(spec)]


def _colour(number: int, state: State) -> Colour:
    if name := state.colour or (state.name if state.name.lower() in ImageColor.colormap else ""):
        try:
            red, green, blue, *_alpha = ImageColor.getrgb(name)
        except ValueError:
            message = _("`{colour}` is not a colour; write a name, or #rrggbb", colour=name)
            raise TableError(message) from None
        return min(red, 255), min(green, 255), min(blue, 255)
    if number < 2:
        return (PAPER, INK)[number]
    red, green, blue = (
        round(255 * part) for part in hsv_to_rgb(number * _GOLDEN_TURN % 1, 0.7, 0.85)
    )
    return red, green, blue
