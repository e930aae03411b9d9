"""Reading a report without a browser."""

from html.parser import HTMLParser
from pathlib import Path


def report(repo, *options):
    return Path(repo.data("report", *options)["output"]).read_text("utf-8")


def part(page, start, end):
    """Return the page from the element with the id `start` up to the text `end`."""
    _, found, rest = page.partition(f'id="{start}"')
    assert found
    return rest.partition(end)[0]


def elements(page):
    """Return each start tag's name and attributes."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def values(page, attribute):
    return [attributes[attribute] for _, attributes in elements(page) if attribute in attributes]
