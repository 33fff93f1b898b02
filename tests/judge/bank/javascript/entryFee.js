const SUNDAY = 0;
const SATURDAY = 6;

/**
 * @param {string} isoDate the day of the visit, as YYYY-MM-DD
 * @param {number} age
 * @returns {number}
 */
exports.entryFee = function (isoDate, age) {
  const [year, month, day] = isoDate.split('-').map(Number);
  const weekday = new Date(year, month - 1, day).getDay();
  const monthDay = isoDate.slice(5);

  if (age < 6 || (weekday === SUNDAY && day <= 7)) return 0;
  if (age < 18 || age > 64) return 6;
  if (monthDay >= '06-15' && monthDay <= '08-31') return 18;
  return weekday === SATURDAY || weekday === SUNDAY ? 15 : 12;
};
