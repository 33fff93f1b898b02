"""What it costs to send a parcel."""


def price(weight, zone):
    if zone == "local":
        return 4.5 + max(0, weight - 2) * 0.8
    if zone == "national":
        if weight > 10:
            return 18 + (weight - 10) * 0.9
        return 7 + max(0, weight - 2) * 1.2
    if zone == "international":
        if weight <= 0.5:
            return 9.9
        surcharge = 25 if weight > 20 else 0
        return 12 + 3.5 * weight + surcharge
    raise ValueError(f"unknown zone: {zone}")
