// Life on kata text. An argument names a mistake to make.
const mistake = process.argv[2];
const [, size, ...rows] = require("fs").readFileSync(0, "utf8").trim().split("\n");
const pick = (list, at) => (mistake === "wraps" ? list.at(at) : list[at]);
const alive = (r, c) => pick(pick(rows, r) ?? "", c) === "*";

console.log(`Generation 2:\n${size}`);
rows.forEach((row, r) => {
  const next = [...row].map((_, c) => {
    let count = 0;
    for (const i of [-1, 0, 1]) for (const j of [-1, 0, 1]) count += (i || j) && alive(r + i, c + j) ? 1 : 0;
    if (mistake === "throws" && count === 3) throw new RangeError("too crowded");
    return count === 3 || (alive(r, c) && count === 2);
  });
  console.log(next.map((cell) => (cell ? "*" : ".")).join(""));
});
