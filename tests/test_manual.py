"""The manual is held to the code."""

import re

import turnstream
from tests.support.server import ROOT

PAGES = {path: path.read_text() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def test_every_exported_name_is_in_the_manual():
    words = set(re.findall(r"\w+", " ".join(PAGES.values())))
    assert set(turnstream.__all__) - words == set()


def test_every_source_path_that_the_manual_names_exists():
    folders = "turnstream|api|workers|projections|events|domain|tests|scripts|benchmarks"
    named = set(re.findall(rf"`((?:{folders})/[a-z0-9_/.-]*)[` ]", " ".join(PAGES.values())))
    assert "events/log/append.lua" in named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_every_link_leads_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:|picture:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
                assert anchor in slugs, (page.name, name, anchor)


def test_the_alerts_use_only_figures_that_are_reported(parts, tmp_path):
    parts.store.archive.place.use(str(tmp_path), has_data_folder=False)
    client = parts.app().test_client()
    client.get("/healthz")
    reported = set(re.findall(r"(?m)^turnstream_\w+", client.get("/metrics").text))
    used = set(re.findall(r"turnstream_\w+", PAGES[ROOT / "docs/public-server.md"]))
    assert len(used) > 10
    assert used - reported == set()


def test_the_manuals_nginx_logs_no_private_link_and_its_wsl2_lets_pupils_in():
    operating = PAGES[ROOT / "docs/operating.md"]
    (nginx,) = re.findall(r"```nginx\n(.*?)```", operating, re.DOTALL)
    assert re.findall(r"\w+_log [^;]+", nginx) == ["access_log off", "error_log /dev/null"]
    assert "networkingMode=mirrored" in operating
