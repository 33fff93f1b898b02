'use strict';

const BRACKETS = {
  local: [
    { upTo: 2, base: 4.5, from: 0, perKg: 0 },
    { upTo: 30, base: 4.5, from: 2, perKg: 0.8 },
  ],
  national: [
    { upTo: 2, base: 7, from: 0, perKg: 0 },
    { upTo: 10, base: 7, from: 2, perKg: 1.2 },
    { upTo: 30, base: 18, from: 10, perKg: 0.9 },
  ],
  international: [
    { upTo: 0.5, base: 9.9, from: 0, perKg: 0 },
    { upTo: 20, base: 12, from: 0, perKg: 3.5 },
    { upTo: 30, base: 37, from: 0, perKg: 3.5 },
  ],
};

function findBracket(brackets, kg) {
  let low = 0;
  let high = brackets.length - 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (kg <= brackets[middle].upTo) high = middle;
    else low = middle;
  }
  return brackets[low];
}

function shippingCost(destination, weightKg) {
  const { base, from, perKg } = findBracket(BRACKETS[destination], weightKg);
  return base + (weightKg - from) * perKg;
}

module.exports = { shippingCost };
