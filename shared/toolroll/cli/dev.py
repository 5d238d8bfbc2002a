"""`toolroll dev`."""

import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click
from pydantic import ValidationError

from toolroll.domain.problems import Failure, invalid
from toolroll.settings import settings


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True)
@click.option(
    "--data", type=click.Path(file_okay=False, path_type=Path), default=".toolroll", show_default=True
)
def dev(port: int, data: Path) -> None:
    """Run all of Toolroll on this machine, with no Docker and no AWS account."""
    if not find_spec("ministack"):
        raise click.ClickException(
            "`toolroll dev` needs its engines. Install toolroll with the [local] extra."
        )
    os.environ.setdefault("POWERTOOLS_LOG_LEVEL", "WARNING")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        _serve(port, data)
    except (Failure, OSError) as failure:
        raise click.ClickException(str(failure)) from None
    except ValidationError as error:
        raise click.ClickException(f"Bad setting. {invalid(error.errors())}") from None
    except KeyboardInterrupt:
        pass


def _serve(port: int, data: Path) -> None:
    from toolroll.domain.catalog import catalog
    from toolroll.local.stack import Stack

    has_provider = settings().openai_api_key or "openai_base_url" in settings().model_fields_set
    stack, starter = Stack(data, port), None
    if not has_provider and not catalog().on_bedrock():
        from toolroll.local.starter import server

        click.echo(f"{server.NOTICE}\n")
        starter = server.start()
    gc.disable()  # Nearly all that a start makes stays, so looking through it for garbage only delays it.
    key = stack.start()["api_key"]
    gc.freeze()
    gc.enable()
    click.echo(f"Toolroll is at {stack.url}, with its keys in {data / 'credentials.json'}. Ctrl-C stops it.")
    if regions := sorted({provider.aws_region for provider in catalog().on_bedrock()}):
        click.echo(
            f"Bedrock is called in {', '.join(regions)} with this shell's AWS credentials, and bills them."
        )
    if sys.stdout.isatty():  # The link holds a key, which does not belong in a log file.
        click.echo(f"Console: {stack.url}/console#key={key}")
    stack.serve()
    del starter
