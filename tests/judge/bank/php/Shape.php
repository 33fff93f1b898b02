<?php

declare(strict_types=1);

namespace Game;

enum Result: string
{
    case Win = 'win';
    case Lose = 'lose';
    case Draw = 'draw';
}

enum Shape
{
    case Rock;
    case Paper;
    case Scissors;

    public function against(self $other): Result
    {
        return match ($other) {
            $this => Result::Draw,
            $this->prey() => Result::Win,
            default => Result::Lose,
        };
    }

    private function prey(): self
    {
        return match ($this) {
            self::Rock => self::Scissors,
            self::Paper => self::Rock,
            self::Scissors => self::Paper,
        };
    }
}
