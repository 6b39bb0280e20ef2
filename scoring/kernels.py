"""Hot loops, written once: Numba compiles them for large inputs, and the interpreter runs small ones.

Loading Numba takes about half a second, which is longer than scoring a few lines without it.
"""

from collections.abc import Callable
from typing import Any

# Steps that the interpreter takes in the time that Numba needs to load.
WORTH_COMPILING = 150_000
# The steps to claim for a kernel that is too slow to interpret on any input.
ALWAYS_COMPILED = 10**9


class Kernel:
    """A function that writes its results into arrays it is given. `helpers` are the functions it calls."""

    def __init__(self, function: Callable[..., None], *helpers: Callable[..., Any]) -> None:
        self.function = function
        self.helpers = helpers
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
        """`steps` estimates the work. Many small calls add up, and are compiled too in the end."""
        self.interpreted_steps += steps
        if self.compiled is None and self.interpreted_steps < WORTH_COMPILING:
            self.function(*arguments)
        else:
            self.compile()(*arguments)
