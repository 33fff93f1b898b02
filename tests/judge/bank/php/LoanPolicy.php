<?php

declare(strict_types=1);

namespace Bank\Lending;

require_once __DIR__ . '/lending/Offer.php';

class LoanPolicy
{
    public function __construct(private readonly int $minimumIncome = 20_000)
    {
    }

    public function offerFor(int $creditScore, int $income, bool $isHomeowner): Offer
    {
        if ($creditScore < 580 || $income < $this->minimumIncome) {
            return new Offer(Decision::Decline);
        }
        if ($creditScore < 670) {
            return new Offer(Decision::Review, $isHomeowner ? 2_500 : 1_000);
        }
        if ($creditScore < 740) {
            return new Offer(Decision::Approve, $income < 60_000 ? 5_000 : 10_000);
        }

        return new Offer(Decision::Approve, $isHomeowner ? 25_000 : 15_000);
    }
}
