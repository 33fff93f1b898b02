// Rows are strings, with '#' for a live cell and '.' for a dead one.
class Petri {
  constructor(rows) {
    this.width = rows[0].length;
    this.height = rows.length;
    this.cells = rows.join('');
  }

  isAlive(x, y) {
    return this.cells[y * this.width + x] === '#';
  }

  next() {
    return Array.from({ length: this.height }, (_, y) => {
      let row = '';
      for (let x = 0; x < this.width; x++) {
        let n = 0;
        for (const dy of [-1, 0, 1]) {
          for (const dx of [-1, 0, 1]) {
            if ((dx || dy) && this.isAlive(x + dx, y + dy)) n++;
          }
        }
        row += n === 3 || (n === 2 && this.isAlive(x, y)) ? '#' : '.';
      }
      return row;
    });
  }
}

module.exports = { Petri };
