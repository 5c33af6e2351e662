"""How Numba compiles the inner loops of trees."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from numba import njit

# The inner loops work in arrays that they are handed and allocate nothing. That lets us turn
# off Numba's reference counting (_nrt), over which threads would otherwise contend.
_compiler: Any = partial(njit, cache=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)
kernel = _compiler(nogil=True)  # called from Python
inner = _compiler(no_cpython_wrapper=True)  # called only from other compiled functions


def drop_stale_code(folder: Path) -> None:
    """Numba's cache notices an edit to a function's own file, but not to a file that it calls."""
    edited = max(file.stat().st_mtime for file in folder.glob("*.py"))
    for index in folder.glob("__pycache__/*.nbi"):
        with suppress(OSError):  # another process may be doing the same
            if index.stat().st_mtime < edited:
                index.unlink()


drop_stale_code(Path(__file__).parent)
