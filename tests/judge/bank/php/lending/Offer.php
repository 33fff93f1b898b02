<?php

declare(strict_types=1);

namespace Bank\Lending;

enum Decision
{
    case Approve;
    case Review;
    case Decline;
}

final readonly class Offer
{
    public function __construct(public Decision $decision, public int $limit = 0)
    {
    }
}
