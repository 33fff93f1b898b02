<?php

declare(strict_types=1);

namespace Museum;

use DateTimeImmutable;

final class Visit
{
    public function __construct(
        private readonly DateTimeImmutable $date,
        private readonly int $visitorAge,
    ) {
    }

    public function getPrice(): int
    {
        $weekday = (int) $this->date->format('N');
        $monthDay = (int) $this->date->format('nd');

        return match (true) {
            $this->visitorAge < 6 => 0,
            $weekday === 7 && (int) $this->date->format('j') <= 7 => 0,
            $this->visitorAge < 18, $this->visitorAge >= 65 => 6,
            $monthDay >= 615 && $monthDay <= 831 => 18,
            $weekday >= 6 => 15,
            default => 12,
        };
    }
}
