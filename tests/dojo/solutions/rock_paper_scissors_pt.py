VENCE = {"pedra": "tesoura", "tesoura": "papel", "papel": "pedra"}


def play(esquerda, direita):
    if esquerda == direita:
        return "empate"
    return "vence_esquerda" if VENCE[esquerda] == direita else "vence_direita"
