<?php

abstract class Calendar
{
    public static function isLeapYear(int $year): bool
    {
        return checkdate(2, 29, $year);
    }
}
