Cell = Struct.new(:alive, :neighbours) do
  def alive_next?
    return false if neighbours < 2
    return false if neighbours > 3

    true
  end
end
