"""Serve a streaming function's application for Lambda Web Adapter. run.sh starts this."""

import gc
import os
from importlib import import_module


def main() -> None:
    # All that loading makes is kept, and looking for garbage in it took a seventh of a cold start.
    gc.disable()
    import uvicorn

    app, port = import_module("handler").app, int(os.environ["PORT"])
    gc.freeze()
    gc.enable()
    uvicorn.run(app, port=port, lifespan="off", ws="none", access_log=False, timeout_keep_alive=900)


if __name__ == "__main__":
    main()
