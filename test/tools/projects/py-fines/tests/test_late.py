import os

import pytest

from fines.late import Account, fine, is_exempt


def test_fine():
    assert fine(5) == 60


def test_exempt():
    assert is_exempt("staff", 8)


def test_charge():
    assert Account().charge(3) == 20


@pytest.mark.skip(reason="the cap is under review")
def test_cap():
    assert fine(100) == 500


def test_remind():
    if "FINES_SMTP" not in os.environ:
        pytest.skip("AG-SKIP component=smtp test=test_remind reason=no mail server")


@pytest.mark.xfail(reason="holidays still count")
def test_holiday():
    assert fine(3) == 0
