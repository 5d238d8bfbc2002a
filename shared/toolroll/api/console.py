"""Serving the console's static files. It is a client of the API like any other."""

from importlib.resources import files

from fastapi import Response
from fastapi.responses import RedirectResponse

from toolroll.api.app import new_router
from toolroll.api.problems import no_route
from toolroll.api.requests import PathId
from toolroll.domain.problems import Problem
from toolroll.settings import settings

router = new_router("about")
_MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}


@router.get("/console", response_class=Response)
def get_console() -> Response:
    return get_console_file("index.html")


@router.get("/console/", include_in_schema=False)
def redirect_to_console() -> Response:
    """The page's URLs are relative to /console. So is this one, which keeps a stage prefix and the hash."""
    return RedirectResponse("../console")


@router.get("/console/{name}", response_class=Response)
def get_console_file(name: PathId) -> Response:
    folder = files("toolroll").joinpath("console")
    if not folder.is_dir():
        raise Problem(404, "The console has not been built.", "Run `make console`.")
    found = {each.name: each for each in folder.iterdir()}
    if name not in found or not (media_type := _MEDIA_TYPES.get(name.rpartition(".")[2])):
        raise no_route()
    # Whatever strangers and models wrote, it can neither run nor load anything.
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src blob: data:; media-src blob:; "
        f"connect-src 'self' {settings().bucket_origin}; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
    headers = {
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        # A bundle's name holds the hash of its content, and the page names the bundles of this release.
        "Cache-Control": "public, max-age=31536000, immutable" if name.startswith("console-") else "no-cache",
    }
    return Response(found[name].read_bytes(), media_type=media_type, headers=headers)


@router.get("/widget.js", response_class=Response)
def get_widget() -> Response:
    script = get_console_file("widget.js").body
    return Response(script, media_type="text/javascript", headers={"Cache-Control": "public, max-age=3600"})
