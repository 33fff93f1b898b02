<?php

function scoreDice(int $a, int $b, int $c, int $d, int $e): int
{
    $dice = [$a, $b, $c, $d, $e];
    $counts = array_count_values($dice);
    rsort($counts);

    return match (implode('', $counts)) {
        '5' => 50,
        '41' => array_sum($dice) + 10,
        '32' => 25,
        '11111' => max($dice) - min($dice) === 4 ? 40 : array_sum($dice),
        default => array_sum($dice),
    };
}
