# frozen_string_literal: true

require_relative "credit_check/offer"

class CreditCheck
  def initialize(score:, income:, homeowner: false)
    @score = score
    @income = income
    @homeowner = homeowner
  end

  def call
    return Offer.declined if income < 20_000

    case score
    when ...580 then Offer.declined
    when 580...670 then Offer.new(decision: :review, limit: homeowner ? 2_500 : 1_000)
    when 670...740 then Offer.new(decision: :approve, limit: income >= 60_000 ? 10_000 : 5_000)
    else Offer.new(decision: :approve, limit: homeowner ? 25_000 : 15_000)
    end
  end

  private

  attr_reader :score, :income, :homeowner
end
