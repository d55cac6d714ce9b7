"""The code on the manual's pages, so that tests run it as it is written."""

from collections import defaultdict

from markdown_it import MarkdownIt

from tests.support.server import ROOT


def _fences(page):
    return [
        token for token in MarkdownIt().parse((ROOT / "docs" / page).read_text()) if token.type == "fence"
    ]


def code_blocks(page, language):
    """Each block of a language, in order."""
    return [fence.content for fence in _fences(page) if fence.info == language]


def files_on(page):
    """The text of each file, put together from the blocks that are marked `file=NAME`."""
    blocks = defaultdict(list)
    for fence in _fences(page):
        if name := fence.info.partition(" file=")[2]:
            blocks[name].append(fence.content)
    return {name: "\n".join(parts) for name, parts in blocks.items()}


def steps_on(page):
    """Each block in order, as its language, the file that it names if any, and its text."""
    return [(*fence.info.partition(" file=")[::2], fence.content) for fence in _fences(page)]


def replacements_in(diff):
    """The old and the new text of each hunk."""
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        yield tuple("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
