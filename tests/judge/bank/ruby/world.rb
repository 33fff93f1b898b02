require "set"

class World
  STEPS = ([-1, 0, 1].repeated_permutation(2).to_a - [[0, 0]]).freeze

  # cells: the [x, y] pairs that are alive
  def self.evolve(cells)
    living = cells.to_set
    living
      .flat_map { |x, y| STEPS.map { |dx, dy| [x + dx, y + dy] } }
      .tally
      .filter_map { |cell, count| cell if count == 3 || (count == 2 && living.include?(cell)) }
      .to_set
  end
end
