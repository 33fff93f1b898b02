from math import ceil

PRICES = {"home": (100, 250, 400, 150), "abroad": (200, 600, 900, 300)}


def postage(zone, weight, tracked):
    light, heavy, with_tracking, step = PRICES[zone]
    if weight > 500:
        return with_tracking + step * ceil((weight - 500) / 250)
    if tracked:
        return with_tracking
    return light if weight <= 20 else heavy
