<?php

function calc_postage($kg, $region)
{
    switch ($region) {
        case 'local':
            $cost = 4.5;
            if ($kg > 2) {
                $cost += ($kg - 2) * 0.8;
            }
            break;
        case 'national':
            $cost = 7;
            if ((int) $kg > 10) {
                $cost = 18 + ($kg - 10) * 0.9;
            } elseif ($kg > 2) {
                $cost += ($kg - 2) * 1.2;
            }
            break;
        default:
            $cost = $kg > 0.5 ? 12 + $kg * 3.5 : 9.9;
            if ($kg > 20) {
                $cost += 25;
            }
    }
    return $cost;
}
?>
