function countNeighbors(board, i, j) {
  let count = 0;
  const top = i === 0 ? 0 : i - 1;
  const bottom = i === 0 ? 1 : Math.min(i + 1, board.length - 1);
  for (let r = top; r <= bottom; r++) {
    for (let c = j - 1; c <= j + 1; c++) {
      if ((r !== i || c !== j) && board[r][c]) count++;
    }
  }
  return count;
}

function nextBoard(board) {
  const next = [];
  for (let i = 0; i < board.length; i++) {
    next.push([]);
    for (let j = 0; j < board[i].length; j++) {
      const count = countNeighbors(board, i, j);
      next[i].push(count === 3 || (count === 2 && board[i][j]));
    }
  }
  return next;
}

module.exports = { nextBoard, countNeighbors };
