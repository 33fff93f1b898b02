module Almanac
  CYCLE = 400

  # The calendar repeats itself, so only the place in the cycle matters.
  def self.leap_year?(year)
    year -= CYCLE while year > CYCLE
    return false if (year % 100).zero? && year != 0

    (year % 4).zero?
  end
end
