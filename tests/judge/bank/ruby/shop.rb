# frozen_string_literal: true

module Shop
  module Rates
    HEAVY_SURCHARGE = 25

    def self.price(weight:, zone:)
      case zone
      when :local then 4.5 + excess(weight, 2) * 0.8
      when :national then weight > 10 ? 18 + excess(weight, 10) * 0.9 : 7 + excess(weight, 2) * 1.2
      when :international then abroad(weight)
      else raise ArgumentError, "unknown zone #{zone.inspect}"
      end
    end

    def self.excess(weight, allowance) = [weight - allowance, 0].max

    def self.abroad(weight)
      return 9.9 if weight <= 0.5

      12 + weight * 3.5 + (weight > 20 ? HEAVY_SURCHARGE : 0)
    end

    private_class_method :excess, :abroad
  end
end
