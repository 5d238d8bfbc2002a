"""Finding and fetching a site's pages: from its sitemaps and its links, as far as robots.txt allows."""

import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
from lxml import etree
from protego import Protego

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.knowledge import addresses
from toolroll.storage.manifests import Crawl
from toolroll.tools import outbound

AGENT = "Toolroll"
# Copies, redirects and lists of links are visited too, and are not documents.
MOST_VISITS = 2 * limits.KNOWLEDGE_DOCUMENTS
_AT_A_TIME = 16
_SITEMAPS = 50
_SITEMAP_BYTES = 52_428_800  # the protocol's own limit
_LONGEST_WAIT_SECONDS = 10
_SILENT_REQUESTS = 32


def begin(given: str) -> Crawl:
    """Follow the address to where it leads, and read robots.txt and the sitemaps. Failure if it cannot be."""
    if not (url := addresses.joined(given, "")):
        raise Failure("unreachable", "This is not a valid address.")
    folder, robots = addresses.folder_of(url), {}
    for _ in range(limits.REDIRECTS + 1):
        if (home := url.copy_with(raw_path=b"/robots.txt")) not in robots:
            robots[home] = _robots(home)
        if not Protego.parse(robots[home]).can_fetch(str(url), AGENT):
            raise Failure("robots", f"The site's robots.txt forbids it. Allow the user agent {AGENT} there.")
        if not (target := redirect_of(answer := _get(url, _SITEMAP_BYTES))):
            break
        if not addresses.on_site(target, str(url)):
            raise Failure("redirected", f"It redirects to another site. If that is yours, give {target}.")
        url = target
    else:
        raise Failure("redirected", f"It redirects more than {limits.REDIRECTS} times.")
    start = addresses.on_site(url, str(url)) or url
    is_sitemap = answer.is_success and any(_listed_in(answer))
    folder = "/" if is_sitemap else folder if addresses.is_under(url, folder) else addresses.folder_of(url)
    site = Site(Crawl(start=str(start), under=folder, robots=robots[home]))
    if is_sitemap:
        site.read_sitemaps([str(start)], expected=True)
    else:
        site.add([start])
        site.read_sitemaps(list(Protego.parse(robots[home]).sitemaps), expected=True)
        if not site.crawl.has_sitemap:
            site.read_sitemaps([f"{folder}sitemap.xml", "/sitemap.xml"], expected=False)
    return site.crawl


class Site:
    def __init__(self, crawl: Crawl) -> None:
        self.crawl, self._robots = crawl, Protego.parse(crawl.robots)
        self._pause = min(self._robots.crawl_delay(AGENT) or 0, _LONGEST_WAIT_SECONDS)

    def add(self, urls: Iterable[httpx2.URL | None]) -> int:
        """Queue those that are new and within bounds. Returns how many were within bounds."""
        crawl, within = self.crawl, 0
        for url in filter(None, (addresses.on_site(each, crawl.start) for each in urls)):
            if not addresses.may_have_text(url):
                continue
            if not addresses.is_under(url, crawl.under):
                crawl.outside = crawl.outside or str(url)
                continue
            within += 1
            if str(url) not in crawl.seen and len(crawl.seen) >= MOST_VISITS:
                crawl.is_cut_short = True
            elif str(url) not in crawl.seen:
                crawl.seen.add(str(url))
                crawl.queue.append(str(url))
        return within

    def follow(self, page: str, base: str, links: Iterable[str]) -> None:
        """A site with a sitemap lists there any query that matters. The rest sort, filter and search."""
        base = str(addresses.joined(page, base) or page)
        targets = dict.fromkeys(link.partition("#")[0] for link in links)
        urls = (addresses.on_site(addresses.joined(base, link), self.crawl.start) for link in targets)
        self.add(url for url in urls if url and not (url.query and self.crawl.has_sitemap))

    def read_sitemaps(self, sitemaps: list[str], *, expected: bool) -> None:
        for sitemap in _first_of_each(waiting := [*sitemaps], _SITEMAPS):
            if not (url := addresses.on_site(addresses.joined(self.crawl.start, sitemap), self.crawl.start)):
                continue
            try:
                answer = _get(url, _SITEMAP_BYTES)
            except Failure:
                answer = None
            if answer is not None and (target := redirect_of(answer)):
                waiting.append(str(target))
            elif answer is not None and answer.is_success:
                pages, others = _listed_in(answer)
                waiting += others
                self.crawl.has_sitemap |= bool(self.add(addresses.joined(str(url), each) for each in pages))
            elif expected or answer is None or answer.is_server_error:
                self.crawl.missed.add(str(url))

    def next_pages(self) -> Iterator[tuple[str, httpx2.Response | Failure]]:
        """The next few, in order. Each leaves the queue once the caller has dealt with it."""
        crawl = self.crawl
        crawl.queue.sort(key=lambda url: "?" in url)  # A calendar's endless queries must not crowd pages out.
        batch = crawl.queue[: 1 if self._pause else _AT_A_TIME]
        with ThreadPoolExecutor(limits.SITE_REQUESTS) as pool:
            for url, answer in zip(batch, pool.map(self._fetch, batch), strict=True):
                yield url, answer
                crawl.queue.remove(url)
                crawl.visited.add(url)

    def _fetch(self, url: str) -> httpx2.Response | Failure:
        if not self._robots.can_fetch(url, AGENT):
            return Failure("robots", "The site's robots.txt forbids it.")
        if self.crawl.silent >= _SILENT_REQUESTS:
            return Failure("unreachable", "The site had stopped answering. Refresh to try again.")
        time.sleep(self._pause)
        try:
            answer = _get(httpx2.URL(url), limits.WEB_PAGE_BYTES)
        except Failure as failure:
            self.crawl.silent += failure.code != "file_too_large"
            return failure
        self.crawl.silent = self.crawl.silent + 1 if answer.status_code == 429 else 0
        return answer


def redirect_of(answer: httpx2.Response) -> httpx2.URL | None:
    if not answer.has_redirect_location:
        return None
    return addresses.joined(str(answer.url), answer.headers["location"])


def _get(url: httpx2.URL, max_bytes: int) -> httpx2.Response:
    """A site that asks for a pause gets one, twice."""
    for attempt in (1, 2, 3):
        answer = outbound.download(httpx2.Request("GET", url), max_bytes)
        wait = answer.headers.get("retry-after", "")
        if attempt == 3 or not (answer.status_code == 429 or (answer.status_code == 503 and wait)):
            break
        time.sleep(min(int(wait) if wait.isdecimal() else attempt, _LONGEST_WAIT_SECONDS))
    return answer


def _robots(url: httpx2.URL) -> str:
    """RFC 9309: one that is not there allows everything, and one that cannot be fetched allows nothing."""
    answer = outbound.fetch(httpx2.Request("GET", url), max_chars=500_000)
    if answer.status >= 500 or answer.status == 429:
        raise Failure(
            "robots", f"The site's robots.txt answered HTTP {answer.status}, so nothing may be read."
        )
    return answer.text if answer.status == 200 else ""


def _listed_in(answer: httpx2.Response) -> tuple[list[str], list[str]]:
    """A sitemap's pages, and its further sitemaps."""
    content = answer.content
    if content.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            content = zlib.decompressobj(wbits=31).decompress(content, _SITEMAP_BYTES)
    if (content := content.lstrip()).startswith(b"http"):  # The plain form has an address on each line.
        return content.decode(errors="replace").split(), []
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, recover=True))
    except etree.XMLSyntaxError:  # There was nothing to recover.
        root = None
    if root is None:
        return [], []
    pages, sitemaps = (
        [(each.text or "").strip() for each in root.iterfind(f"{{*}}{kind}/{{*}}loc")]
        for kind in ("url", "sitemap")
    )
    return pages, sitemaps


def _first_of_each(growing: list[str], most: int) -> Iterator[str]:
    seen: set[str] = set()
    for each in growing:
        if each not in seen and len(seen) < most:
            seen.add(each)
            yield each
