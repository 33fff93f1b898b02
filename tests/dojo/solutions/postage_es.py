from math import ceil

PRECIOS = {"nacional": (100, 250, 400, 150), "exterior": (200, 600, 900, 300)}


def postage(zona, peso, certificado):
    ligero, pesado, con_certificado, tramo = PRECIOS[zona]
    if peso > 500:
        return con_certificado + tramo * ceil((peso - 500) / 250)
    if certificado:
        return con_certificado
    return ligero if peso <= 20 else pesado
