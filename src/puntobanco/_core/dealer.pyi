from typing import Any, Self, final

__pyx_capi__: dict[str, object]

@final
class Memory:
    def __new__(cls, size: int) -> Self: ...

@final
class Dealer:
    def __new__(
        cls,
        kernel: str,
        shuffling: dict[str, Any],
        rules: dict[str, Any],
        procedure: dict[str, int],
        max_rounds: int,
        sizes: bytes,
    ) -> Self: ...

def kernels() -> tuple[str, ...]: ...
