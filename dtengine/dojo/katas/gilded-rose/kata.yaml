function: quality_tomorrow
stages:
  - name: stock
    until: [rules]
    title:
      en: Write the rules of the stock
      pt: Escrever as regras do estoque
      es: Escribir las reglas del almacén
    task:
      en: >
        In {table}, write rows for all but conjured items. Cells are tests, such as `brie | > 0` or
        `ticket | [1..5]`; then `*` and the action.
      pt: >
        Em {table}, escrevam as fileiras de tudo, menos conjured. Cada coluna leva um teste, como
        `brie | > 0` ou `ticket | [1..5]`; depois, `*` e a ação.
      es: >
        En {table}, escriban las filas de todo, menos conjured. Cada columna lleva una prueba, como
        `brie | > 0` o `ticket | [1..5]`; luego `*` y la acción.
    hint:
      en: >
        Two rows for normal, two for brie, one for sulfuras, four for tickets. `max(x, 0)` and
        `min(x, 50)` keep quality within bounds.
      pt: >
        Duas fileiras para normal, duas para brie, uma para sulfuras, quatro para ticket. `max(x, 0)`
        e `min(x, 50)` mantêm a qualidade nos limites.
      es: >
        Dos filas para normal, dos para brie, una para sulfuras, cuatro para ticket. `max(x, 0)` y
        `min(x, 50)` mantienen la calidad en sus límites.
  - name: conjured
    until: [equal, scenarios]
    title:
      en: Add the new supplier
      pt: Incluir o novo fornecedor
      es: Añadir el nuevo proveedor
    task:
      en: >
        The inn now sells conjured items. Add their rows, without touching the others.
      pt: >
        A estalagem agora vende itens conjurados (conjured). Acrescentem as fileiras deles, sem mexer
        nas outras.
      es: >
        La posada vende ahora artículos conjurados (conjured). Añadan sus filas, sin tocar las
        demás.
    hint:
      en: >
        Twice as fast as a normal item, both before the date and after it.
      pt: >
        O dobro da velocidade de um item normal, antes e depois da data.
      es: >
        El doble de rápido que un artículo normal, antes y después de la fecha.
  - name: code
    hint:
      en: >
        Work out the change first, and keep the result between 0 and 50 in one place only.
      pt: >
        Calculem primeiro a variação, e limitem o resultado entre 0 e 50 num lugar só.
      es: >
        Calculen primero el cambio, y limiten el resultado entre 0 y 50 en un solo lugar.
