const isLeapYear = y => !(y % 4) && (y % 100 !== 0 || !(y % 400))

console.log('2024:', isLeapYear(2024))
