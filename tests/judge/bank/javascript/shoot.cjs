const MOVES = ['rock', 'paper', 'scissors'];

module.exports = function shoot(playerMove, opponentMove) {
  const gap = (MOVES.indexOf(playerMove) - MOVES.indexOf(opponentMove)) % 3;
  switch (gap) {
    case 0:
      return 'draw';
    case 1:
      return 'win';
    default:
      return 'lose';
  }
};
