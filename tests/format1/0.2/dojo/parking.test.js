const assert = require("node:assert");
const { test } = require("node:test");
const { parking } = require("./parking.js");

test("hours = 3, resident = true", () => {
  assert.ok(Math.abs(parking(3, true) - 3) < 1e-9);
});
