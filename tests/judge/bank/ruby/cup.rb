module Cup
  module_function

  def score(*dice)
    case dice.tally.values.sort
    when [5] then 50
    when [1, 4] then dice.sum + 10
    when [2, 3] then 25
    else straight?(dice) ? 40 : dice.sum
    end
  end

  def straight?(dice)
    dice.sort.each_cons(2).all? { |low, high| high == low.succ }
  end
end
