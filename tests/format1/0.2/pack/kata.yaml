name: parking
function: parking_fee
lesson:
  en: One question can make another needless.
  pt: Uma pergunta pode dispensar outra.
  es: Una pregunta puede hacer que otra sobre.
hints:
  rules: Start with the short stay.
stages:
  - questions
  - rules
  - name: shorten
    title: Shorten it
    task: Use three rows at most.
    until: [equal, small]
    most_rows: 3
  - code
