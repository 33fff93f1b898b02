def score_roll(categoria, a, b, c, d, e):
    dados = [a, b, c, d, e]
    if dados != sorted(dados):
        return -1
    cuentas = sorted(dados.count(cara) for cara in set(dados))
    if categoria == "cinco_iguales":
        return 50 if cuentas == [5] else 0
    if categoria == "cuatro_iguales":
        return sum(dados) if max(cuentas) >= 4 else 0
    return 25 if cuentas == [2, 3] else 0
