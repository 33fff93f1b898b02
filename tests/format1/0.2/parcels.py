def price(band, weight, member):
    if band == "light":
        return 4
    return 2 + weight if member else 3 + weight * 3 / 2
