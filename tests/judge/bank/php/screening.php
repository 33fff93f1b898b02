<?php

namespace App\Credit;

function screen(int $score, int $income, bool $homeowner): array
{
    [$decision, $limit] = match (true) {
        $score < 580, $income < 20000 => ['decline', 0],
        $score < 670 => ['review', $homeowner ? 2500 : 1000],
        $score < 739 => ['approve', $income >= 60000 ? 10000 : 5000],
        $score >= 740 => ['approve', $homeowner ? 25000 : 15000],
    };

    return compact('decision', 'limit');
}
