class Grid
  attr_reader :rows

  def initialize(rows)
    @rows = rows
  end

  def step!
    @rows = rows.each_with_index.map do |row, y|
      row.each_index.map do |x|
        block = population(x, y)
        block == 3 || (block == 4 && row[x] == 1) ? 1 : 0
      end
    end
    self
  end

  private

  # The live cells of the 3x3 block, with its centre.
  def population(x, y)
    rows[[y - 1, 0].max..y + 1].sum { |row| row[[x - 1, 0].max..x + 1].sum }
  end
end
