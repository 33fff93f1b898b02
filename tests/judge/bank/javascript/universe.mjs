/**
 * @param {Set<string>} liveCells keys of the form "x,y"
 * @returns {Set<string>}
 */
export function tick(liveCells) {
  const counts = new Map();
  for (const key of liveCells) {
    const [x, y] = key.split(',').map(Number);
    for (let dx = -1; dx <= 1; dx++) {
      for (let dy = -1; dy <= 1; dy++) {
        if (dx === 0 && dy === 0) continue;
        const neighbour = `${x + dx},${y + dy}`;
        counts.set(neighbour, (counts.get(neighbour) ?? 0) + 1);
      }
    }
  }

  const next = new Set(liveCells);
  for (const [key, count] of counts) {
    if (count === 3) next.add(key);
    else if (count !== 2) next.delete(key);
  }
  return next;
}
