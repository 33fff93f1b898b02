<?php

declare(strict_types=1);

namespace Life;

enum State
{
    case Dead;
    case Alive;
}

final class Rules
{
    public function __invoke(State $current, int $liveNeighbours): State
    {
        $lives = $liveNeighbours === 3 || ($liveNeighbours === 2 && $current === State::Alive);

        return $lives ? State::Alive : State::Dead;
    }
}
