def quality_tomorrow(item, sell_in, quality):
    change = {"normal": -1, "brie": 1, "sulfuras": 0, "conjured": -2}.get(item)
    if change is None:
        return min(50, quality + 1 + (sell_in < 11) + (sell_in < 6)) if sell_in > 0 else 0
    return max(0, min(50, quality + change * (1 if sell_in > 0 else 2)))
