"""Copies the programs out of a release's manual."""

from collections import defaultdict

from markdown_it import MarkdownIt

from tests.release.fixtures import INERT


def keep_programs(installation, folder):
    pages = {page.stem: _blocks(page) for page in sorted((installation.source / "docs").glob("*.md"))}
    programs = {
        "bot.py": pages["api"]["python"][0],
        "questions.py": pages["analytics"]["python"][0],
        "game-pieces.doctest": "\n".join(pages["game-pieces"]["python"]),
        "python-names": installation.python("import turnstream; print(*turnstream.__all__, sep='\\n')"),
    }
    for number, query in enumerate(pages["analytics"]["sql"], 1):
        programs[f"sql/{number:02}.sql"] = query
    for name, blocks in pages.items():
        if blocks["sh"]:
            programs[f"shell/{name}.sh"] = "\n".join(blocks["sh"])
    for info, parts in pages["tutorial"].items():
        if name := info.partition(" file=")[2]:
            programs[f"bluff/{name}"] = "\n".join(parts)
    installation.turnstream("new-game", "star-race")
    for file in (installation.scratch / "star-race").rglob("*"):
        if file.is_file():
            programs[str(file.relative_to(installation.scratch))] = file.read_text()
    for name, text in programs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}{INERT}").write_text(text)


def _blocks(page):
    """A page's code blocks, by the words after their opening fence."""
    blocks = defaultdict(list)
    for token in MarkdownIt().parse(page.read_text()):
        if token.type == "fence":
            blocks[token.info].append(token.content)
    return blocks
