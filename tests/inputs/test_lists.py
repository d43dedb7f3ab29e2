import json

import pytest

import verify

LINES = [
    (r'{"id": "a", "given": ["x \\ge 0"], "claim": "|x| = x", "note": 1}', "a", "proved", ""),
    (r'{"id": 7, "given": "x < 0", "claim": "|x| = x"}', 7, "refuted", ""),
    ('{"claim": "1 < 2", "given": null}', None, "proved", ""),
    ('{"id": 1e999, "claim": "1 < 2"}', "Infinity", "proved", ""),
    ('{"id": "cut", "claim": "x =', "cut", "open", "not JSON"),
    (r'{"id": "slash", "claim": "\sqrt{4} = 2"}', "slash", "open", "backslash twice"),
    (r'{"id": "tab", "claim": "\theta = 0"}', "tab", "open", "backslash twice"),
    ('{"id": "s", "givens": ["x > 0"], "claim": "|x| = x"}', "s", "open", '"givens" is not read'),
    ('{"id": "none"}', "none", "open", 'no "claim"'),
    ('{"id": "g", "given": [1], "claim": "1 = 1"}', "g", "open", '"given" must'),
    ('{"id": "noun", "claim": "x + 1"}', "noun", "open", ""),
    ("[1, 2]", None, "open", "not an object"),
    ("[" * 100_000, None, "open", "nested too deeply"),
]


def test_each_line_gets_one_record_whatever_is_in_it():
    steps = verify.check_text("\n\n".join(line for line, *_ in LINES), "jsonl")
    assert len(steps) == len(LINES)
    for number, (step, (_, id, verdict, cause)) in enumerate(zip(steps, LINES, strict=True)):
        record = step.record()
        assert (record.get("id"), record["verdict"], record["line"]) == (id, verdict, 2 * number + 1)
        assert cause in record["reason"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    lines = [json.dumps({"id": "é", "claim": claim}, ensure_ascii=False) for claim in ("x² = x × x", "2 × 2 = 5")]
    (tmp_path / "LIST.JSONL").write_bytes(line_end.join(lines).encode(encoding))
    steps = verify.check(tmp_path / "LIST.JSONL")
    assert [(step.id, step.verdict, step.place.line) for step in steps] == [("é", "proved", 1), ("é", "refuted", 2)]
