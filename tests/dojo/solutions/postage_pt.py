from math import ceil

PRECOS = {"nacional": (100, 250, 400, 150), "exterior": (200, 600, 900, 300)}


def postage(zona, peso, rastreado):
    leve, pesado, com_rastreio, faixa = PRECOS[zona]
    if peso > 500:
        return com_rastreio + faixa * ceil((peso - 500) / 250)
    if rastreado:
        return com_rastreio
    return leve if peso <= 20 else pesado
