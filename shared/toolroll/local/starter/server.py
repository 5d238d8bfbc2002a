"""llama.cpp's server, in this process, as the model provider."""

import os
import secrets
import socket
from pathlib import Path

import xllamacpp

from toolroll.local.starter import weights

NOTICE = f"""\
No model provider is configured, so a starter model answers: {weights.MODEL}.
It is tiny. It shows that everything works, and it will get things wrong. For real answers, set
  OPENAI_API_KEY=sk-...                                                for OpenAI, or
  OPENAI_BASE_URL=http://127.0.0.1:11434/v1 TOOLROLL_TEXT_MODEL=NAME   for Ollama, vLLM or llama.cpp."""


def start() -> object:
    """Serve the starter model and point the settings at it. It stops when the result is dropped."""
    key, options = secrets.token_hex(24), xllamacpp.CommonParams()
    options.model.path = str(weights.gguf_file())
    options.hostnames, options.port, options.api_keys = ["127.0.0.1"], _free_port(), [key]
    options.chat_template = Path(__file__).with_name("chat.jinja").read_text("utf-8")
    options.n_ctx, options.n_parallel, options.cache_ram_mib = 8192, 1, 0
    # So small a model calls tools reliably only without randomness, and then needs a guard against loops.
    options.sampling.temp, options.sampling.dry_multiplier, options.sampling.dry_allowed_length = 0, 0.8, 24
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = min(os.cpu_count() or 1, 4)
    options.ui, options.verbosity = False, 1
    server = xllamacpp.Server(options)
    os.environ.update(
        OPENAI_BASE_URL=f"http://127.0.0.1:{options.port}/v1",
        OPENAI_API_KEY=key,
        TOOLROLL_TEXT_MODEL=weights.MODEL,
        TOOLROLL_HOSTED_TOOLS="false",
        no_proxy=f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}",
    )
    return server


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
