"""The tokens that models have taken in one day."""

from msgspec import Struct


class Spend(Struct):
    day_ends_ms: int = 0
    tokens: int = 0

    def today(self, now_ms: int) -> int:
        return self.tokens if now_ms < self.day_ends_ms else 0

    def add(self, tokens: int, day_ends_ms: int) -> None:
        if day_ends_ms > self.day_ends_ms:
            self.day_ends_ms, self.tokens = day_ends_ms, 0
        if day_ends_ms == self.day_ends_ms:
            self.tokens += tokens
