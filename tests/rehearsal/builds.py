"""What `make rehearse` leaves in .aws-sam/."""

import shutil
from pathlib import Path

from toolroll.local import template

_SAM = template.ROOT / ".aws-sam"
FOR_LAMBDA = _SAM / "build"
FOR_THIS_MACHINE = _SAM / "native"
RELEASED = _SAM / "released"  # the first release's source
RELEASED_BUILD = RELEASED / ".aws-sam" / "build"
CLOUD_PYTHON = _SAM / "cloud" / "bin" / "python3"  # has ministack
RUNTIME_PYTHON = _SAM / "runtime" / "bin" / "python3"  # has awslambdaric, and nothing that a layer has

FOLDERS = {template.properties(name)["CodeUri"].rpartition("/")[2]: name for name in template.functions()}


def beside_sam(program):
    """A program of the SAM CLI's environment, which also has cfn-lint."""
    return Path(shutil.which("sam")).with_name(program)


def layers_of(function):
    """In Lambda's order. A layer that the template does not build is None."""
    everywhere = template.template()["Globals"]["Function"]["Layers"]
    return [layer.get("Ref") for layer in everywhere + template.properties(function).get("Layers", [])]


def files_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files, f"{folder} has not been built"
    return files
