require 'date'

def first_sunday(year, month)
  day = Date.new(year, month, 1)
  day += 1 until day.wday == 0
  day
end

def charge(age, visited_on)
  if age < 6 || visited_on == first_sunday(visited_on.year, visited_on.month)
    0
  elsif age < 18 || age >= 65
    6
  elsif (615..831).include?(visited_on.month * 100 + visited_on.day)
    18
  elsif visited_on.wday >= 6
    15
  else
    12
  end
end
