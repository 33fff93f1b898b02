// Retorne leap (boolean).
function is_leap(year) {
  return null;
}

// O juiz fala com o programa pelas linhas abaixo.
let text = "";
process.stdin.on("data", (chunk) => (text += chunk));
process.stdin.on("end", () => {
  console.log = console.error;
  for (const given of text.trim().split("\n").map((line) => JSON.parse(line))) {
    const answer = is_leap(given["year"]);
    process.stdout.write(JSON.stringify(answer ?? null) + "\n");
  }
});
