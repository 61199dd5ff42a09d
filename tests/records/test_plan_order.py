"""An action plan lists its levels from the lowest."""

import pytest

from slopecast.errors import SlopecastError
from slopecast.records.site import Site


def plan(*speeds):
    levels = [{"name": x, "rules": [{"velocity_mm_per_day": x}]} for x in speeds]
    return Site.checked({"action_plan": levels}).action_plan


def test_each_limit_is_checked_against_the_one_before():
    assert len(plan(5, 20, 50)) == 3
    with pytest.raises(SlopecastError, match="goes the other way"):
        plan(5, 50, 20)
