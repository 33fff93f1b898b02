<?php

declare(strict_types=1);

namespace Kata;

final class Field
{
    /** @param list<list<bool>> $cells */
    public function __construct(private array $cells)
    {
    }

    /** @return list<list<bool>> */
    public function evolve(): array
    {
        $size = count($this->cells);
        $next = [];
        foreach ($this->cells as $row => $line) {
            foreach ($line as $column => $alive) {
                $count = 0;
                for ($r = max(0, $row - 1); $r <= min($size - 1, $row + 1); $r++) {
                    for ($c = max(0, $column - 1); $c <= min($size - 1, $column + 1); $c++) {
                        if (($r !== $row || $c !== $column) && !empty($this->cells[$r][$c])) {
                            $count++;
                        }
                    }
                }
                $next[$row][$column] = $count === 3 || ($alive && $count === 2);
            }
        }

        return $next;
    }
}
