<?php
require_once __DIR__ . '/../src/Till.php';

class TillTest extends PHPUnit\Framework\TestCase
{
    public function testOne() { $this->assertSame(1, (new Till())->one()); }

    /**
     * @testWith [5, 3, 2]
     *           [3, 3, 0]
     */
    public function testChange($paid, $price, $change) { $this->assertSame($change, (new Till())->change($paid, $price)); }

    public function testDrawer() { $this->markTestSkipped('no drawer'); }

    public function testReceipt() { $this->markTestIncomplete('no printer'); }
}
