"""What `sam build` makes for Lambda, held against Lambda's limits."""

import os
from collections import Counter
from functools import cache

import pytest

from tests.rehearsal.builds import FOR_LAMBDA, files_in, layers_of
from toolroll.local import template

MB = 2**20
WEB_ADAPTER = 10 * MB  # an allowance, since its layer can only be fetched from AWS
AARCH64 = (183).to_bytes(2, "little")  # ELF's e_machine
BINARIES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux's, and macOS's two
UNCHECKED_3_13 = b"\xf3\r\r\n" + (1).to_bytes(4, "little")  # a .pyc's magic number and flags
LAYERS = sorted({layer for function in template.functions() for layer in layers_of(function) if layer})


@cache
def size_of(artefact):
    return sum(path.stat().st_size for path in files_in(FOR_LAMBDA / artefact))


def head_of(path):
    with path.open("rb") as file:
        return file.read(20)


def test_every_function_fits_with_its_layers(request):
    def unzipped(function):
        return size_of(function) + sum(size_of(each) if each else WEB_ADAPTER for each in layers_of(function))

    size = unzipped(largest := max(template.functions(), key=unzipped))
    parts = [f"{each} {size_of(each) / MB:.1f}" for each in layers_of(largest) if each]
    parts += [f"{WEB_ADAPTER // MB} allowed for Web Adapter"] * (None in layers_of(largest))
    told = f"{largest}, {size / MB:.1f} MB of Lambda's 250 ({', '.join(parts)})"
    request.node.user_properties.append(("The largest function, unzipped", told))  # printed at the end
    assert size < 250 * MB
    assert max(len(layers_of(function)) for function in template.functions()) <= 5


@pytest.mark.parametrize("layer", LAYERS)
def test_every_binary_is_for_linux_on_arm64(layer):
    heads = {path: head_of(path) for path in files_in(FOR_LAMBDA / layer)}
    binaries = {path: head for path, head in heads.items() if head.startswith(BINARIES)}
    assert binaries
    assert not [path for path, head in binaries.items() if (head[:4], head[18:]) != (BINARIES[0], AARCH64)]


@pytest.mark.parametrize("layer", LAYERS)
def test_every_module_has_bytecode_that_survives_zipping(layer):
    modules = [path for path in files_in(FOR_LAMBDA / layer) if path.suffix == ".py"]
    compiled = [path.parent / "__pycache__" / f"{path.stem}.cpython-313.pyc" for path in modules]
    assert {path.exists() and head_of(path)[:8] for path in compiled} == {UNCHECKED_3_13}


def test_no_two_layers_hold_the_same_file():
    held = Counter(
        path.relative_to(FOR_LAMBDA / layer) for layer in LAYERS for path in files_in(FOR_LAMBDA / layer)
    )
    assert not [path for path, copies in held.items() if copies > 1]


def test_montys_program_is_executable():
    assert os.access(FOR_LAMBDA / "SandboxLayer/python/bin/monty", os.X_OK)


def test_the_layers_hold_all_of_the_package_but_the_laptops_parts():
    def parts(package):
        return {path.name for path in package.glob("*")} - {"__pycache__"}

    shipped = {part for layer in LAYERS for part in parts(FOR_LAMBDA / layer / "python/toolroll")}
    assert shipped == parts(template.ROOT / "shared/toolroll") - {"local", "cli"}
