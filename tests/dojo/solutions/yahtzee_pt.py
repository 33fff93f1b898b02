def score_roll(categoria, a, b, c, d, e):
    dados = [a, b, c, d, e]
    if dados != sorted(dados):
        return -1
    contagens = sorted(dados.count(face) for face in set(dados))
    if categoria == "cinco_iguais":
        return 50 if contagens == [5] else 0
    if categoria == "quadra":
        return sum(dados) if max(contagens) >= 4 else 0
    return 25 if contagens == [2, 3] else 0
