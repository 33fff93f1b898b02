<?php

class Scorer
{
    /** @param int[] $roll */
    public function score(array $roll): int
    {
        sort($roll);
        $total = array_sum($roll);

        for ($face = 1; $face < 6; $face++) {
            if ($roll == array_fill(0, 5, $face)) {
                return 50;
            }
        }
        if ($roll[0] == $roll[3] || $roll[1] == $roll[4]) {
            return $total + 10;
        }
        if (count(array_unique($roll)) == 2) {
            return 25;
        }
        if ($roll == range($roll[0], $roll[0] + 4)) {
            return 40;
        }

        return $total;
    }
}
