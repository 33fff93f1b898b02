<?php

function next_generation(array $grid): array
{
    $next = $grid;
    foreach ($grid as $y => $row) {
        foreach ($row as $x => $cell) {
            $sum = -$cell;
            for ($j = $y - 1; $j <= $y + 1; $j++) {
                for ($i = $x - 1; $i <= $x + 1; $i++) {
                    $sum += $grid[$j][$i] ?? 0;
                }
            }
            $next[$y][$x] = (int) ($sum === 3 || ($sum === 2 && $cell));
        }
    }

    return $next;
}
