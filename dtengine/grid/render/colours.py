"""A state's colour is the one in the table, or the one in its name, or else a default."""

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
_HUE_STEP = 0.618  # the golden ratio, which spreads any number of hues evenly


def state_colours(spec: GridSpec) -> list[Colour]:
    return [_colour(number, state) for number, state in enumerate(spec.states)]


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
    hue = number * _HUE_STEP % 1
    red, green, blue = (round(255 * part) for part in hsv_to_rgb(hue, 0.7, 0.85))
    return red, green, blue
