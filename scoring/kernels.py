"""Hot loops, written once: Numba compiles them for large inputs, and the interpreter runs small ones.

Loading Numba takes about half a second, which is longer than scoring a few lines without it.
"""

from collections.abc import Callable
from typing import Any

# Steps that the interpreter takes in the time that Numba needs to load.
WORTH_COMPILING = 150_000


class Kernel:
    def __init__(self, function: Callable[..., None], *helpers: Callable[..., Any]) -> None:
        self.function, self.helpers = function, helpers
        self.compiled: Callable[..., None] | None = None
        self.interpreted_steps = 0

    def compile(self) -> Callable[..., None]:
        if self.compiled is None:
            import numba.extending

            for helper in self.helpers:
                numba.extending.register_jitable(helper)
            try:
                self.compiled = numba.njit(cache=True, nogil=True)(self.function)
            except RuntimeError:
                # There is no folder that Numba may write its cache to.
                self.compiled = numba.njit(nogil=True)(self.function)
        return self.compiled

    def __call__(self, steps: int, *arguments: Any) -> None:
        """Many small calls add up, and are compiled too in the end."""
        self.interpreted_steps += steps
        is_small = self.compiled is None and self.interpreted_steps < WORTH_COMPILING
        (self.function if is_small else self.compile())(*arguments)
