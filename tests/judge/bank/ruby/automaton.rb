module Automaton
  def self.generation(matrix)
    height = matrix.size
    width = matrix.first.size
    result = Array.new(height) { Array.new(width, false) }
    y = 0
    while y < height
      row = matrix[y]
      window = matrix[[y - 1, 0].max..y + 1]
      next if window.flatten.none?

      width.times do |x|
        count = window.sum { |cells| cells[[x - 1, 0].max..x + 1].count(true) }
        count -= 1 if row[x]
        result[y][x] = count == 3 || (count == 2 && row[x])
      end
      y += 1
    end
    result
  end
end
