module Referee
  extend self

  DEFEATS = { rock: :scissors, scissors: :paper, paper: :rock }.freeze

  def outcome(ours, theirs)
    return :draw if ours == theirs

    DEFEATS.fetch(ours) == theirs ? :win : :lose
  end
end
