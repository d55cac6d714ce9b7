"""The files that a release's users kept: exports, Parquet tables and content packs."""

import json

from tests.release import cli


def test_exports_verify_and_import(release, tmp_path):
    for name in release.matches("finished"):
        match = release.record["matches"][name]
        said = cli.verify(release.export(name), match["receipts"], tmp_path)
        assert f"Sound: match {match['id']}, {match['version']} events" in said
        assert match["id"] in cli.run("import", tmp_path / "match.jsonl", "--data-dir", tmp_path / "data")
    query = "SELECT match_id, events FROM matches WHERE source = 'imported'"
    imported = json.loads(cli.run("sql", "--json", query, "--data-dir", tmp_path / "data"))
    finished = [release.record["matches"][name] for name in release.matches("finished")]
    assert {row["match_id"]: row["events"] for row in imported} == {
        match["id"]: match["version"] for match in finished
    }


def test_tables_answer_the_manuals_sql_and_are_brought_up_to_date(release, tmp_path):
    tables, was = release.unpack("tables", tmp_path / "tables"), release.answers["sql"]
    assert was["as_written"] != was["up_to_date"]
    check_answers(release, tables, was["as_written"])
    cli.run("export", "--parquet", tables, "--data-dir", release.unpack("data", tmp_path / "data"))
    check_answers(release, tables, was["up_to_date"])


def check_answers(release, tables, answers):
    for name, query in release.programs("sql").items():
        rows, old = json.loads(cli.run("sql", "--json", "--from", tables, query)), answers[name]
        if "LIMIT" in query:
            # Which of several tied rows is cut off is up to DuckDB.
            assert [list(row) for row in rows] == [list(row) for row in old], name
        else:
            assert comparable(rows) == comparable(old), name


def comparable(rows):
    """Tied rows come in any order, and sums of floats differ in their last digits."""
    return sorted(
        json.dumps(row) for row in json.loads(json.dumps(rows), parse_float=lambda x: round(float(x), 6))
    )


def test_packs_keep_their_hashes(release):
    for name, known in release.record["packs"].items():
        assert known in cli.run("content", "check", release.folder / "packs" / name, "--trials", 0), name
