GANA_A = {"piedra": "tijera", "tijera": "papel", "papel": "piedra"}


def play(izquierda, derecha):
    if izquierda == derecha:
        return "empate"
    return "gana_izquierda" if GANA_A[izquierda] == derecha else "gana_derecha"
