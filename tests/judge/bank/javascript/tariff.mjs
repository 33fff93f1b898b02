const over = (weight, threshold) => Math.max(0, weight - threshold);

const TARIFFS = {
  local: (kg) => 4.5 + 0.8 * over(kg, 2),
  national: (kg) => (kg > 10 ? 18 + 0.9 * over(kg, 10) : 7 + 1.2 * over(kg, 2)),
  international: (kg) => (kg <= 0.5 ? 9.9 : 12 + 3.5 * kg + (kg > 20 ? 25 : 0)),
};

export const price = ({ weight, zone }) => TARIFFS[zone](weight);
