class Hand
  attr_reader :dice

  def initialize(dice)
    @dice = dice
  end

  def points
    return 50 if of_a_kind?(5)
    return dice.sum + 10 if of_a_kind?(4)
    return 25 if of_a_kind?(3) && of_a_kind?(2)
    return 40 if dice.max - dice.min == 4

    dice.sum
  end

  private

  def of_a_kind?(size)
    dice.any? { |face| dice.count(face) == size }
  end
end
