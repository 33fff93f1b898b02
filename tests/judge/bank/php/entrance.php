<?php

function entrance_fee(string $visit, int $age): int
{
    $time = strtotime($visit);
    $day = date('D', $time);

    if ($age < 6) return 0;
    if ($day == 'Sun' && date('j', $time) < 7) return 0;
    if ($age < 18 || $age > 64) return 6;

    $md = date('m-d', $time);
    if ($md >= '06-15' && $md <= '08-31') return 18;

    return in_array($day, ['Sat', 'Sun']) ? 15 : 12;
}
