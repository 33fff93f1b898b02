<?php

declare(strict_types=1);

namespace Shop;

enum Zone: string
{
    case Local = 'local';
    case National = 'national';
    case International = 'international';
}

final class Rates
{
    public static function price(Zone $zone, float $weight): float
    {
        return match ($zone) {
            Zone::Local => 4.5 + max(0, $weight - 2) * 0.8,
            Zone::National => $weight <= 10
                ? 7 + max(0, $weight - 2) * 1.2
                : 18 + ($weight - 10) * 0.9,
            Zone::International => match (true) {
                $weight <= 0.5 => 9.9,
                $weight <= 20 => 12 + $weight * 3.5,
                default => 37 + $weight * 3.5,
            },
        };
    }
}
