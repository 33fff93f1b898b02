export class Roll {
  #dice;

  constructor(...dice) {
    this.#dice = dice.toSorted((a, b) => a - b);
  }

  get #total() {
    return this.#dice.reduce((sum, die) => sum + die, 0);
  }

  score() {
    const [a, b, , d, e] = this.#dice;
    const kinds = new Set(this.#dice).size;
    if (kinds === 1) return 50;
    if (a === d || b === e) return this.#total + 10;
    if (kinds === 2) return 25;
    if (kinds === 5 && e - a === 4) return 40;
    return this.#total;
  }
}
