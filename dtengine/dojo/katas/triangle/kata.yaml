function: triangle
stages:
  - name: rules
    hint:
      en: >
        Deal with what is no triangle first: two rows. Then count: in how many ways can just two
        sides be equal?
      pt: >
        Tratem primeiro do que não é triângulo: duas fileiras. Depois contem: de quantos jeitos só
        dois lados podem ser iguais?
      es: >
        Traten primero lo que no es triángulo: dos filas. Luego cuenten: ¿de cuántas formas pueden
        ser iguales solo dos lados?
  - name: impossible
    hint:
      en: >
        If a = b and b = c, what of a and c? Can three equal sides fail to reach? If one side is
        zero and they reach, what of the other two?
      pt: >
        Se a = b e b = c, o que dizer de a e c? Três lados iguais podem não se alcançar? Se um lado
        é zero e eles se alcançam, como são os outros dois?
      es: >
        Si a = b y b = c, ¿qué pasa con a y c? ¿Pueden no alcanzarse tres lados iguales? Si un lado
        es cero y se alcanzan, ¿cómo son los otros dos?
  - name: code
    hint:
      en: >
        Sort the sides, and one comparison tells whether they reach. How many different lengths are
        there?
      pt: >
        Ordenem os lados, e uma só comparação diz se eles se alcançam. Quantos comprimentos
        diferentes há?
      es: >
        Ordenen los lados, y una sola comparación dice si se alcanzan. ¿Cuántas longitudes distintas
        hay?
