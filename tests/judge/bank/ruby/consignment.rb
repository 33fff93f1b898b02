class Consignment
  BANDS = {
    "local" => {
      0..2 => ->(_) { 4.5 },
      2..30 => ->(kg) { 4.5 + (kg - 2) * 0.8 }
    },
    "national" => {
      0..2 => ->(_) { 7 },
      2..10 => ->(kg) { 7 + (kg - 2) * 1.2 },
      10..30 => ->(kg) { 18 + (kg - 10) * 0.9 }
    },
    "international" => {
      0..0.5 => ->(_) { 9.9 },
      1..20 => ->(kg) { 12 + kg * 3.5 },
      20..30 => ->(kg) { 37 + kg * 3.5 }
    }
  }.freeze

  def initialize(zone, kilos)
    @zone = zone
    @kilos = kilos
  end

  def cost
    _, formula = BANDS.fetch(@zone).find { |band, _| band.cover?(@kilos) }
    formula.call(@kilos)
  end
end
