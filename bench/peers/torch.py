"""PyTorch. The code is an expression, in which the arrays are tensors on the same memory."""

from typing import Any

import numpy as np
import torch

from bench.case import Case
from bench.peers import Prepared, with_views

DEFAULT_THREADS = torch.get_num_threads()


def tensor(value: Any) -> Any:
    if isinstance(value, list):
        return [tensor(item) for item in value]
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype == "bfloat16":
        return torch.from_numpy(value.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(value)


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    torch.set_num_threads(case.threads or DEFAULT_THREADS)
    variables = {name: tensor(value) for name, value in with_views(case, data).items()}
    return code, variables | {"torch": torch}
