<?php

declare(strict_types=1);

/**
 * @param list<array{int, int}> $liveCells
 * @return list<array{int, int}>
 */
function tick(array $liveCells): array
{
    $xs = array_column($liveCells, 0);
    $ys = array_column($liveCells, 1);
    $next = [];
    foreach (range(min($xs) - 1, max($xs) + 1) as $x) {
        foreach (range(min($ys) - 1, max($ys) + 1) as $y) {
            $near = array_filter(
                $liveCells,
                fn (array $cell): bool => max(abs($cell[0] - $x), abs($cell[1] - $y)) === 1,
            );
            if (count($near) === 3 || (count($near) === 2 && in_array([$x, $y], $liveCells))) {
                $next[] = [$x, $y];
            }
        }
    }

    return $next;
}
