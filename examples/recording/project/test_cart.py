import unittest

from cart import total


class Total(unittest.TestCase):
    def test_discount(self) -> None:
        self.assertEqual(total([1250, 740], 10), 1791)
