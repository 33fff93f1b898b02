# frozen_string_literal: true

class CreditCheck
  Offer = Struct.new(:decision, :limit, keyword_init: true) do
    def self.declined = new(decision: :decline, limit: 0)
  end
end
