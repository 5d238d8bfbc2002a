"""A client that outlasts kills as a careful user's does: it sends the same request until it is answered."""

import time
import uuid

import httpx2

from tests.rig.client import Api, ok


class Persistent(Api):
    def __init__(self, server, key, project=None):
        super().__init__(server.url, key, project)
        self.server = server

    def send(self, request, **options):
        """A stream, or a request that is marked `once`, raises a TransportError if it is cut."""
        if request.method == "POST" and "authorization" in request.headers:
            request.headers.setdefault("Idempotency-Key", uuid.uuid4().hex)
        while True:
            assert self.server.is_up.wait(300)
            try:
                response = super().send(request, **options)
            except httpx2.TransportError as error:
                is_a_hang = isinstance(error, httpx2.TimeoutException)
                assert not is_a_hang, f"{request.method} {request.url} was never answered"
                if options.get("stream") or request.extensions.get("once"):
                    raise
                time.sleep(0.02)
            else:
                self.server.answered += 1
                return response

    def all(self, path, **params):
        page = self.read(path, **params, limit=200)
        items = page["items"]
        while page["next_cursor"]:
            items += (page := self.read(path, **params, limit=200, cursor=page["next_cursor"]))["items"]
        return items

    def upload(self, name, content, replacing=None, **more):
        """A laptop's presigned URLs end with its process, so a refused one is asked for again."""
        about = {"name": name, "size": len(content)}
        while True:
            path = f"/v1/files/{replacing}" if replacing else "/v1/files"
            file = ok(self.request("PUT" if replacing else "POST", path, json=about | more))
            if (put := self.keyless("PUT", file["upload_url"], content=content.encode())).status_code != 403:
                ok(put, 200)
                return file["id"]
            replacing, more = file["id"], {}

    def remove(self, path):
        """A 404 means that the request that was cut had done it."""
        while (response := self.delete(f"/v1/{path}")).status_code == 503:
            assert response.json()["code"] == "unfinished", response.text
        assert response.status_code in (204, 404), response.text
