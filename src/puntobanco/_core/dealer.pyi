from typing import Any, Self, final

KERNELS: tuple[str, ...]
NO_ROUND: int
IDEAL_STEP: int
END_OF_STEPS: int
__pyx_capi__: dict[str, object]

@final
class Memory:
    def __new__(cls, size: int) -> Self: ...

@final
class Setup:
    def __new__(
        cls,
        shuffling: dict[str, Any],
        rules: dict[str, Any],
        procedure: dict[str, int],
        sizes: bytes,
        decks: int,
        steps: bytes = ...,
        pack: bytes = ...,
    ) -> Self: ...

@final
class Dealer:
    def __new__(cls, kernel: str, setup: Setup, key: tuple[int, ...]) -> Self: ...
