import json

import pytest
from click.testing import CliRunner

from toolroll.cli.main import main


@pytest.fixture
def toolroll(api, stack, tmp_path, monkeypatch):
    """Run a command in an empty folder, as on a laptop whose first project is `api`'s."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".toolroll").mkdir()
    credentials = stack.credentials | {"api_key": api.key}
    (tmp_path / ".toolroll/credentials.json").write_text(json.dumps(credentials))

    def run(*arguments, exits=0, **options):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
        assert result.exit_code == exits, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write
