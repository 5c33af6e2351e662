"""Makes a cell give the same output under nbval as in JupyterLab."""

import os
from typing import Any

from nbval.kernel import RunningKernel

os.environ["TQDM_DISABLE"] = "1"  # progress bars depend on the machine's speed


def execute_with_history(kernel: Any, cell_input: str, allow_stdin: bool | None = None) -> str:
    """IPython looks in its history for a closing semicolon, and nbval would keep none."""
    return kernel.kc.execute(cell_input, allow_stdin=allow_stdin, stop_on_error=False)


RunningKernel.execute_cell_input = execute_with_history
