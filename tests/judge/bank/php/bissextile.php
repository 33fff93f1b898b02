<?php

function is_bissextile($year)
{
    $digits = (string) $year;
    if (str_contains($digits, '00')) {
        return $year % 400 === 0;
    }

    return $year % 4 === 0;
}
