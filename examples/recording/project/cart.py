"""What a cart costs, in cents."""

from money import percent


def total(prices: list[int], discount: int) -> int:
    subtotal = sum(prices)
    return subtotal - percent(subtotal, discount)
