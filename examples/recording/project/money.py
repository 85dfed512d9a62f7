"""Arithmetic on cents."""


def percent(cents: int, rate: int) -> int:
    return cents // 100 * rate
