"""Libraries that only some features need."""

import importlib
from types import ModuleType

_EXTRAS = {"matplotlib": "plot", "pyarrow": "parquet", "openpyxl": "xlsx", "distributed": "dask"}


def require(module: str) -> ModuleType:
    """Import `module`, or say how to install it."""
    library = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'this needs {library}; install it with: pip install "puntobanco[{_EXTRAS[library]}]"',
            name=library,
        ) from error
