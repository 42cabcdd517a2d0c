from awkward.fee import free


def test_large_orders_are_free():
    assert free(90)
    assert not free(10)
