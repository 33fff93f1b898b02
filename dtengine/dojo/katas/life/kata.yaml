function: next_generation
stages:
  - name: questions
    task:
      en: >
        In life.dt, add a step to the staircase for each yes/no question that the five rules ask
        about a cell. Each step has one more `|` than the last.
      pt: >
        Em life.dt, acrescentem um degrau à escada para cada pergunta de sim ou não que as cinco
        regras fazem sobre a célula. Cada degrau tem um `|` a mais.
      es: >
        En life.dt, añadan un peldaño a la escalera por cada pregunta de sí o no que las cinco
        reglas hacen sobre la célula. Cada peldaño lleva un `|` más.
    hint:
      en: >
        The rules speak of four amounts of neighbours. The second step could be:
        `| Fewer than 2 neighbours?`
      pt: >
        As regras falam de quatro quantidades de vizinhos. O segundo degrau pode ser:
        `| Tem menos de 2 vizinhos?`
      es: >
        Las reglas hablan de cuatro cantidades de vecinas. El segundo peldaño puede ser:
        `| ¿Tiene menos de 2 vecinas?`
    answer:
      en: |
        Is it alive?
        | Fewer than 2 neighbours?
        | | More than 3 neighbours?
        | | | Exactly 2 neighbours?
        | | | | Exactly 3 neighbours?
      pt: |
        Está vivo?
        | Tem menos de 2 vizinhos?
        | | Tem mais de 3 vizinhos?
        | | | Tem 2 vizinhos?
        | | | | Tem 3 vizinhos?
      es: |
        ¿Está viva?
        | ¿Tiene menos de 2 vecinas?
        | | ¿Tiene más de 3 vecinas?
        | | | ¿Tiene 2 vecinas?
        | | | | ¿Tiene 3 vecinas?

  - name: rules
    until: [rules]
    title:
      en: Write the five rules
      pt: Escrever as cinco regras
      es: Escribir las cinco reglas
    task:
      en: >
        Under `---- rules`, write a row for each rule: an answer to each question (1 yes, 0 no,
        - either), then `* cell = 0` (dead) or `* cell = 1` (alive).
      pt: >
        Sob `---- regras`, uma fileira por regra: uma resposta por pergunta (1 sim, 0 não, - tanto
        faz), depois `* célula = morta` (ou 0) ou `* célula = viva` (ou 1).
      es: >
        Bajo `---- reglas`, una fila por regla: una respuesta por pregunta (1 sí, 0 no, - da igual),
        luego `* célula = muerta` (o 0) o `* célula = viva` (o 1).
    hint:
      en: >
        Each rule answers only two questions, and has `-` for the rest. With five questions, the
        first is `1 1 - - - * cell = 0`.
      pt: >
        Cada regra responde só duas perguntas, e leva `-` nas outras. Com cinco perguntas, a
        primeira é `1 1 - - - * célula = morta`.
      es: >
        Cada regla responde solo dos preguntas, y lleva `-` en las demás. Con cinco preguntas, la
        primera es `1 1 - - - * célula = muerta`.

  - name: whiteboard
    until: [whiteboard]
    title:
      en: Meet the false conflicts
      pt: Conhecer os falsos conflitos
      es: Conocer los falsos conflictos
    task:
      en: >
        Look only at the 1s and 0s (`dtengine check --literal life.dt`). Can these rows really
        match together? If not, say so under `---- impossible rules`.
      pt: >
        Olhem só os 1 e os 0 (`dtengine check --literal life.dt`). Estas fileiras podem mesmo
        valer juntas? Se não, digam isso sob `---- regras impossíveis`.
      es: >
        Miren solo los 1 y los 0 (`dtengine check --literal life.dt`). ¿Pueden valer juntas estas
        filas? Si no, díganlo bajo `---- reglas imposibles`.
    hint:
      en: >
        No cell has fewer than 2 neighbours and exactly 2 at once. Write a row with 1 under those
        two questions, `-` under the others, and no action.
      pt: >
        Nenhuma célula tem menos de 2 vizinhos e exatamente 2 ao mesmo tempo. Escrevam uma fileira com
        1 nessas duas perguntas, `-` nas outras, e sem ação.
      es: >
        Ninguna célula tiene menos de 2 vecinas y exactamente 2 a la vez. Escriban una fila con 1 en
        esas dos preguntas, `-` en las demás, y sin acción.

  - name: impossible
    hint:
      en: >
        Take the questions about neighbours two at a time: can both be yes? Then one more: can all
        of them be no?
      pt: >
        Peguem as perguntas sobre vizinhos duas a duas: as duas podem ser sim? E mais uma: todas
        podem ser não?
      es: >
        Tomen las preguntas sobre vecinas de dos en dos: ¿pueden ser ambas sí? Y una más: ¿pueden
        ser todas no?

  - name: missing
    until: [equal, scenarios]
    title:
      en: Find the missing rules
      pt: Achar as regras que faltam
      es: Hallar las reglas que faltan
    task:
      en: >
        The five rules say nothing about some cells. Find those cases, and decide them under
        `---- missing rules`.
      pt: >
        As cinco regras nada dizem sobre algumas células. Achem esses casos e decidam cada um sob
        `---- regras que faltam`.
      es: >
        Las cinco reglas no dicen nada de algunas células. Encuentren esos casos y decídanlos bajo
        `---- reglas que faltan`.
    hint:
      en: >
        Only one rule speaks of a dead cell. What happens to one that does not have 3 neighbours?
        Nothing: it stays as it is.
      pt: >
        Só uma regra fala da célula morta. O que acontece com a que não tem 3 vizinhos? Nada: ela
        fica igual.
      es: >
        Solo una regla habla de la célula muerta. ¿Qué le pasa a la que no tiene 3 vecinas? Nada:
        queda igual.

  - name: simplify
    table: simple.dt
    until: [questions, equal, small]
    most_rows: 4
    title:
      en: Simplify
      pt: Simplificar
      es: Simplificar
    task:
      en: >
        Leave life.dt as it is. In simple.dt, say the same in four rules or fewer, with fewer
        questions. Two rules are enough.
      pt: >
        Deixem life.dt como está. Em simple.dt, digam o mesmo com quatro regras ou menos, e com
        menos perguntas. Duas regras bastam.
      es: >
        Dejen life.dt como está. En simple.dt, digan lo mismo con cuatro reglas o menos, y con menos
        preguntas. Bastan dos reglas.
    hint:
      en: >
        Write only the ways to end up alive: there are two. The `@otherwise` line above the
        staircase decides the rest.
      pt: >
        Escrevam só os jeitos de terminar viva: são dois. A linha `@otherwise` (senão), acima da
        escada, decide o resto.
      es: >
        Escriban solo las formas de acabar viva: son dos. La línea `@otherwise` (si no), sobre la
        escalera, decide el resto.
    answer:
      en: |
        @otherwise 0
        Is it alive?
        | Exactly 2 neighbours?
        | | Exactly 3 neighbours?
        - - 1 * cell = 1
        1 1 - * cell = 1
      pt: |
        @otherwise célula = morta
        Está vivo?
        | Tem 2 vizinhos?
        | | Tem 3 vizinhos?
        - - 1 * célula = viva
        1 1 - * célula = viva
      es: |
        @otherwise célula = muerta
        ¿Está viva?
        | ¿Tiene 2 vecinas?
        | | ¿Tiene 3 vecinas?
        - - 1 * célula = viva
        1 1 - * célula = viva

  - name: code
    hint:
      en: >
        Count one cell's neighbours first: nothing lives beyond the edges. Then apply simple.dt, and
        put the results in a new grid.
      pt: >
        Primeiro contem os vizinhos de uma célula: nada vive além das bordas. Depois apliquem
        simple.dt, e ponham os resultados numa grade nova.
      es: >
        Primero cuenten las vecinas de una célula: nada vive fuera de los bordes. Luego apliquen
        simple.dt, y pongan los resultados en una cuadrícula nueva.

  - name: twist
    table: immigration.dt
    until: [questions, equal, scenarios]
    title:
      en: Twist to Immigration
      pt: A virada para a Imigração
      es: El giro a la Inmigración
    task:
      en: >
        Cells are now red or blue. Survivors keep their colour, and a newborn takes that of most of
        its three neighbours. Write it in immigration.dt.
      pt: >
        Agora as células são vermelhas ou azuis. Quem sobrevive mantém a cor; quem nasce leva a da
        maioria dos três vizinhos. Escrevam isso em immigration.dt.
      es: >
        Ahora las células son rojas o azules. La que sobrevive conserva su color; la que nace toma
        el de la mayoría de sus tres vecinas. Escríbanlo en immigration.dt.
    hint:
      en: >
        One more question will do, and it compares `neighbours.red` with `neighbours.blue`. A
        survivor's action is `unchanged`.
      pt: >
        Basta mais uma pergunta, que compara `vizinhos.vermelha` com `vizinhos.azul`. A ação de
        quem sobrevive é `fica igual`.
      es: >
        Basta una pregunta más, que compara `vecinas.roja` con `vecinas.azul`. La acción de
        la que sobrevive es `queda igual`.
    answer:
      en: |
        | | | Are most of them red?  neighbours.red > neighbours.blue
      pt: |
        | | | A maioria é vermelha?  vizinhos.vermelha > vizinhos.azul
      es: |
        | | | ¿La mayoría es roja?  vecinas.roja > vecinas.azul
