"""The code on the manual's pages, so that tests run it as it is written."""

from markdown_it import MarkdownIt

from tests.support.server import ROOT


def code_blocks(page, language):
    """Each block of a language, in order."""
    tokens = MarkdownIt().parse((ROOT / "docs" / page).read_text())
    return [token.content for token in tokens if token.type == "fence" and token.info == language]
