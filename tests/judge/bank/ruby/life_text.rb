# Takes and returns an array of strings such as [".*.", ".*.", ".*."].
def next_frame(lines)
  lines.map.with_index do |line, r|
    line.chars.map.with_index do |char, c|
      stars = [r - 1, r, r + 1].product([c - 1, c, c + 1]).count do |i, j|
        [i, j] != [r, c] && i >= 0 && lines[i] && lines[i][j] == "*"
      end
      stars == 3 || (stars == 2 && char == "*") ? "*" : "."
    end.join
  end
end
