<?php
class Till
{
    public function one() { return 1; }
    public function two() { return 2; }

    public function change(int $paid, int $price): int
    {
        if ($paid < $price) {
            throw new RangeException('too little');
        }
        return $paid - $price;
    }

    public function open(): void
    {
    }
}
