const isFirstSunday = (date) => date.getUTCDay() === 0 && date.getUTCDate() <= 7;
const isWeekend = (date) => [0, 6].includes(date.getUTCDay());

function isSummer(date) {
  const year = date.getUTCFullYear();
  return date >= Date.UTC(year, 5, 15) && date < Date.UTC(year, 7, 31);
}

/** @param {{visit: Date, age: number}} ticket */
export async function ticketPrice({ visit, age }) {
  if (age < 6 || isFirstSunday(visit)) return 0;
  if (age < 18 || age >= 65) return 6;
  if (isSummer(visit)) return 18;
  return isWeekend(visit) ? 15 : 12;
}
