function scoreThrow(dice) {
  var text = dice.slice().sort().join('');
  var total = 0;
  for (var i = 0; i < dice.length; i++) {
    total += dice[i];
  }

  if (/(\d)\1{4}/.test(text)) return 50;
  if (/(\d)\1{3}/.test(text)) return total + 10;
  if (/^(\d)\1\1(\d)\2$/.test(text)) return 25;
  if (text === '12345' || text === '23456') return 40;
  return total;
}
