"""Measurements in words, for the reasons that the methods give."""

UNITS_DAYS = {"day": 1.0, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400}
SPEED_UNITS_A_DAY = {"mm/day": 1, "mm/h": 24, "mm/min": 1440, "mm/s": 86400}
LARGEST_SPEED_SHOWN = 10_000


def number(value: float) -> str:
    """A whole number from 10 on, and two significant figures below that.

    >>> [number(value) for value in (1234.5, 9.14, 0.0123, -0.001)]
    ['1,234', '9.1', '0.01', '0']
    """
    if abs(value) >= 10:
        return f"{value:,.0f}"
    return f"{round(value, 2) + 0.0:.2g}"


def in_speed_unit(mm_per_day: float) -> tuple[float, str]:
    """A speed in the longest unit of time in which it stays under `LARGEST_SPEED_SHOWN` mm."""
    for unit, per_day in SPEED_UNITS_A_DAY.items():
        if abs(mm_per_day) < LARGEST_SPEED_SHOWN * per_day or unit == "mm/s":
            break
    return mm_per_day / per_day, unit


def speed(mm_per_day: float) -> str:
    """A speed with its unit.

    >>> speed(9.14), speed(44_755_200)
    ('9.1 mm/day', '518 mm/s')
    """
    value, unit = in_speed_unit(mm_per_day)
    return f"{number(value)} {unit}"


def duration(days: float) -> str:
    """A span in the largest unit of which it holds one.

    >>> duration(27), duration(0.5), duration(1)
    ('27 days', '12 hours', '1 day')
    """
    for unit, length in UNITS_DAYS.items():
        if days >= 0.999 * length or unit == "second":
            break
    count = number(days / length)
    return f"{count} {unit}{'' if count == '1' else 's'}"
