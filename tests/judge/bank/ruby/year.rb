class Year
  def initialize(number)
    @number = number
  end

  def leap?
    multiple_of?(400) || (multiple_of?(4) && !multiple_of?(100))
  end

  private

  def multiple_of?(divisor) = (@number % divisor).zero?
end

puts Year.new(Integer(ARGV.first)).leap? if $PROGRAM_NAME == __FILE__
