<?php

const SIGNS = ['rock', 'paper', 'scissors'];

function duel($p1, $p2)
{
    // Walk round the circle from the second sign to the first.
    $position = array_search($p2, SIGNS);
    $target = array_search($p1, SIGNS);
    $steps = 0;
    while ($position !== $target) {
        $position = $position % 3 + 1;
        $steps++;
    }

    return ['draw', 'win', 'lose'][$steps];
}
