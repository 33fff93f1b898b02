import { OFFSETS } from './lib/offsets.mjs';

export const step = (grid) =>
  grid.map((row, y) =>
    row.map((cell, x) => {
      const around = OFFSETS.filter(([dy, dx]) => grid[y + dy]?.[x + dx]).length;
      return around === 3 || (cell && around === 2) ? 1 : 0;
    }),
  );
