"""Nothing is fetched: these are given what a site could have answered."""

import gzip

import httpx2

from tests.endurance.parsers import mutation
from tests.endurance.parsers.test_documents import TAGS
from tests.rig.site import page, sitemap
from toolroll.formats.documents.extract import extract_markup
from toolroll.formats.documents.html.page import WebPage
from toolroll.knowledge import addresses, site
from toolroll.storage.manifests import Crawl

START = "https://shop.example/help/"
LINKS = [f"{START}a%20b?utm_source=x&p=1#top", "../help/año.pdf", "//www.shop.example:443/help/./c", "?q=1"]
WORDS = [
    "//",
    "[::1]",
    "xn--",
    ":0",
    ":99999",
    "@",
    "%2F",
    "%ff",
    "\\",
    "../",
    "javascript:",
    "<![CDATA[",
    "<nav>",
]


def crawler(robots=""):
    return site.Site(Crawl(start=START, under="/help/", robots=robots))


def require_on_site(crawl):
    crawl.model_dump_json()
    for url in map(httpx2.URL, crawl.queue):
        assert (url.scheme, url.host, url.port) == ("https", "shop.example", None)
        assert f"{url.path}/".startswith("/help/")


def test_sitemaps(fuzz):
    entities = (
        '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><urlset><url><loc>&b;</loc></url></urlset>'
    )
    maps = [
        sitemap(START, f"{START}a"),
        sitemap(f"{START}s.xml", of="sitemap"),
        f"{START}\n{START}a\n",
        entities,
    ]

    def make(chance):
        content = mutation.encoded(chance, mutation.text(chance, chance.choice(maps), WORDS))
        packed = gzip.compress(content, mtime=0)
        return chance.choice([content, content, content, packed, mutation.binary(chance, packed)])

    def check(content):
        pages, others = site._listed_in(httpx2.Response(200, content=content))
        (reading := crawler()).add(addresses.joined(START, each) for each in pages + others)
        require_on_site(reading.crawl)

    fuzz(make, check, 2, ())


def test_no_link_leads_off_the_site(fuzz):
    def check(given):
        (reading := crawler()).follow(START, given[0], given)
        require_on_site(reading.crawl)

    fuzz(lambda c: [mutation.text(c, link, WORDS) for link in c.sample(LINKS, 2)], check, 3, ())


def test_robots(fuzz):
    robots = f"User-agent: *\nCrawl-delay: 2\nDisallow: /help/*.pdf$\nAllow: /\nSitemap: {START}s.xml\n"

    def check(text):
        reading = crawler(text)
        assert 0 <= reading._pause <= 10
        reading._robots.can_fetch(f"{START}a.pdf", site.AGENT), list(reading._robots.sitemaps)

    fuzz(lambda c: mutation.text(c, robots, WORDS), check, 2, ())


def test_pages(fuzz):
    head = f'<base href="{START}"><meta name=robots content=index><link rel=canonical href="a">'
    markup = page(
        "Returns", "Free, <a href='b'>see</a> <aside class=menu><a href=c>c</a></aside>", *LINKS, head=head
    )

    def check(given):
        found = WebPage(given)
        crawler().follow(START, found.links.base, found.links.targets)
        if not found.is_a_list_of_links:
            extract_markup(found.own_markup(lambda link: str(addresses.joined(START, link) or "")))

    fuzz(lambda c: mutation.text(c, markup, [*WORDS, *TAGS]), check)
