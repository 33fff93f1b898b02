def dias_del_mes(mes, anio):
    if mes == 2:
        return 29 if anio % 4 == 0 else 28
    return 30 if mes in (4, 6, 9, 11) else 31


def next_date(dia, mes, anio):
    ultimo = dias_del_mes(mes, anio)
    if dia > ultimo:
        return [0, 0, 0]
    if dia < ultimo:
        return [dia + 1, mes, anio]
    return [1, 1, anio + 1] if mes == 12 else [1, mes + 1, anio]
