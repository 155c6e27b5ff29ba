"""Read a YAML file of settings that a person typed."""

from pathlib import Path
from typing import Any

import yaml

from popnet.errors import PopNetError


def read_settings_file(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise PopNetError(f"{path} is not YAML: {' '.join(str(error).split())}.") from error
    if not isinstance(values, dict):
        raise PopNetError(f"{path} must hold one `setting: value` a line.")
    return {str(name).replace("-", "_"): value for name, value in values.items()}
