require "date"

class Museum
  class << self
    def admission(date, age:)
      return 0 if age < 6 || (date.sunday? && date.mday <= 7)
      return 6 unless age.between?(18, 64)
      return 18 if summer(date.year).cover?(date)

      date.saturday? || date.sunday? ? 15 : 12
    end

    private

    def summer(year)
      Date.new(year, 6, 15)..Date.new(year, 8, -1)
    end
  end
end
