"""The data folder, and the private files in it."""

import json
import os
import secrets
import shutil
from pathlib import Path

from toolroll.records.access import new_token


def prepare(data: Path) -> None:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(data.iterdir()):
        (data / ".gitignore").write_text("*\n")


def scratch(data: Path) -> Path:
    """Temporary copies of users' files stay in the private folder, where a kill cannot strand them."""
    shutil.rmtree(path := data / ".toolroll-scratch", ignore_errors=True)
    path.mkdir()
    return path


def read_private(path: Path) -> dict[str, str]:
    found: dict[str, str] = json.loads(path.read_text()) if path.exists() else {}
    return found


def write_private(path: Path, content: dict[str, str]) -> None:
    """Readable by its owner alone, and never half written."""
    draft = path.with_suffix(".draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump(content, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def deployment_keys(data: Path) -> dict[str, str]:
    """What a deployment keeps outside its table: the admin key, and the key that seals secrets."""
    path = data / "keys.json"
    if not path.exists():
        write_private(path, {"admin_key": new_token(), "secrets_key": secrets.token_hex(32)})
    return read_private(path)
