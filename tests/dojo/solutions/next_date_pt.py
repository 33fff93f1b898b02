def dias_do_mes(mes, ano):
    if mes == 2:
        return 29 if ano % 4 == 0 else 28
    return 30 if mes in (4, 6, 9, 11) else 31


def next_date(dia, mes, ano):
    ultimo = dias_do_mes(mes, ano)
    if dia > ultimo:
        return [0, 0, 0]
    if dia < ultimo:
        return [dia + 1, mes, ano]
    return [1, 1, ano + 1] if mes == 12 else [1, mes + 1, ano]
