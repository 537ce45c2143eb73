"""A plain table is read rightly or refused, and no line of it vanishes."""

import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from advsup import AdvsupError
from advsup.data.loading import load_split

ROWS = [
    ("The tent stayed dry through a storm.", "good"),
    ("The valve kept sticking, so I sent it back.", "bad"),
    ("The straps are soft and wide.", "good"),
    ("The lantern broke on the first night.", "bad"),
    ("We love the hammock, short as it is.", "good"),
    ("The soles of these boots leak.", "bad"),
]
TEXTS = [text for text, _ in ROWS]


def as_csv(rows, separator=",", **style):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **style).writerows(rows)
    return out.getvalue()


def load(content, name="rows.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_split(name, **options)


def pairs(split):
    return [(example.text, example.label) for example in split.examples]


def labelled(labels):
    return [(f"This is text {at}.", label) for at, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("name", "columns", "counts"),
    [
        ("at_separated.txt", ("1", "2"), {"positive": 3, "negative": 3, "neutral": 3}),
        ("header_in_middle.csv", ("text", "label"), {"positive": 6, "negative": 6}),
        ("plus_minus.csv", ("text", "label"), {"1": 6, "-1": 6}),
        ("spam.csv", ("v2", "v1"), {"ham": 6, "spam": 4}),
        ("six_columns.csv", ("6", "1"), {"0": 5, "4": 5}),
        ("no_header.csv", ("1", "2"), {"card_arrival": 1, "pin": 3, "transfer": 3, "fees": 2}),
        ("lines_with_commas.txt", ("1", None), {None: 8}),
        ("lines_short_first.txt", ("1", None), {None: 8}),
    ],
)
def test_what_users_bring(cases, name, columns, counts):
    split = load_split(cases / "brought" / name)
    assert (split.text_column, split.label_column) == columns
    assert Counter(example.label for example in split.examples) == counts


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("utterances.csv", "--label-column one of 'type', 'channel'"),
        ("pairs.tsv", "'sentence', 'question'.*--context-column.*--text-column"),
        ("multi_label.csv", r"row 3 .*'billing\|delivery'.*--multi-label.*--label-column none"),
    ],
)
def test_two_readings_stop_with_the_flag_that_settles_them(cases, name, message):
    with pytest.raises(AdvsupError, match=message):
        load_split(cases / "brought" / name)


def test_the_flags_do_settle_them(cases):
    split = load_split(cases / "brought/utterances.csv", label_column="type")
    assert Counter(one.label for one in split.examples) == {
        "complaint": 4,
        "request": 3,
        "question": 3,
    }
    assert len(load_split(cases / "brought/pairs.tsv", text_column="sentence").examples) == 8
    assert load_split(cases / "brought/multi_label.csv", label_column="none").labels == []


def test_it_says_which_columns_it_took_and_what_it_left_out(capsys):
    split = load("Private title\n\n" + as_csv([("Body", "Topic"), *ROWS, ("Body", "Topic")]))
    assert pairs(split) == ROWS
    assert list(split.omissions) == [
        "rows.csv: 1 line left out as a title (line 1).",
        "rows.csv: 1 line left out for repeating the header (line 10).",
        "rows.csv: 1 line left out for holding no data (line 2).",
    ]
    taken = "rows.csv: 6 rows, with texts from the column 'Body' and labels from 'Topic'."
    assert capsys.readouterr().err.splitlines() == [*split.omissions, taken]


@pytest.mark.usefixtures("wherever_rows_are_kept")
@given(
    st.lists(
        st.sampled_from([*ROWS, (), ("", ""), ("text", "label"), ("Two\nlines here.", "bad")])
    ),
    st.lists(st.sampled_from([("A title",), (), ("Exported", "today")]), max_size=3, unique=True),
    st.sampled_from(",;\t|"),
)
def test_every_line_is_a_row_the_header_or_a_counted_omission(more, titles, separator):
    content = as_csv([*titles, *more, *ROWS[:2], ("text", "label"), *ROWS], separator)
    split = load(content)
    examples = [row for row in more if row[1:] in (("good",), ("bad",))]
    assert pairs(split) == [*examples, *ROWS[:2], *ROWS]
    omitted = sum(int(re.search(r": (\d+) line", one)[1]) for one in split.omissions)
    in_rows = sum(1 + one.text.count("\n") for one in split.examples)
    assert in_rows + 1 + omitted == len(content.splitlines())


@given(
    st.lists(
        st.sampled_from(
            ["text", "label", "Good film.", "ok", "1", "", " ", ",", ",", "\n", "\n", "@"]
        )
    )
)
def test_no_line_vanishes_from_any_file_that_is_read(parts):
    content = "".join(parts)
    try:
        split = load(content)
    except AdvsupError:
        return
    counts = (re.search(r": (\d+) line", one) for one in split.omissions)
    accounted = len(split.examples) + sum(int(one[1]) for one in counts if one)
    assert len(content.splitlines()) - accounted in ({0, 1} if split.text_column.isdigit() else {1})


@pytest.mark.parametrize("header", [("text", "label"), ("Feedback", "Mood"), ("utterance", "type")])
@pytest.mark.parametrize("at", [1, 3, 70, 120])
def test_a_header_may_be_sorted_to_anywhere(header, at):
    rows = ROWS * 20
    split = load(as_csv([*rows[:at], header, *rows[at:]]))
    assert (pairs(split), split.text_column, split.omissions) == (rows, header[0], [])


@pytest.mark.parametrize(
    ("rows", "odd"),
    [
        ([*ROWS[:3], ("blurb", "vibe"), *ROWS[3:]], ("blurb", "vibe")),
        ([("Is the stove any use?", "unsure"), *ROWS], ("Is the stove any use?", "unsure")),
    ],
)
def test_a_row_that_may_be_the_header_is_asked_about(rows, odd):
    with pytest.raises(AdvsupError, match="is its header or an example.*--text-column 1"):
        load(as_csv(rows))
    assert pairs(load(as_csv(rows), text_column=odd[0], label_column=odd[1])) == ROWS
    assert pairs(load(as_csv(rows), text_column="1")) == rows


@pytest.mark.parametrize(
    "header",
    [("What did you think?", "Verdict"), ("How was it?", "How do you rate it?"), ("satz", "wert")],
)
def test_a_header_of_unknown_names_is_no_example(header):
    assert pairs(load(as_csv([header, *ROWS]))) == ROWS


@pytest.mark.parametrize("first", [("cancel my order", "cancel"), ("Where is my tent?", "query")])
def test_a_first_row_with_a_class_of_its_own_is_an_example(first):
    rows = [first, *ROWS, ("Is it waterproof?", "good")]
    assert pairs(load(as_csv(rows))) == rows


def test_a_class_may_have_a_columns_name():
    rows = [("Is it dry?", "question"), *ROWS, ("Is it light?", "question")]
    assert pairs(load(as_csv(rows))) == pairs(load(as_csv([("msg", "cat"), *rows]))) == rows


@pytest.mark.parametrize("first", ["Lovely", "Lovely, thanks", "No comment", "Nice; cheap"])
@pytest.mark.parametrize("ending", [".", "", ", at 1,200 metres", "; truly"])
def test_lines_of_prose_stay_whole(first, ending):
    texts = [
        first,
        *(text[:-1] + ending + " " + str(at) * 2 + "x" for at, text in enumerate(TEXTS)),
    ]
    assert pairs(load("\n".join(texts), "lines.txt")) == [(text, None) for text in texts]


@pytest.mark.parametrize("mark", ["@", ":::", " ### ", "~", " => ", "\x01"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("header", [[], [("text", "label")]])
def test_any_mark_may_set_the_labels_apart(mark, order, header):
    rows = [*ROWS, (f'"Ask" me{mark}home about it.', "bad")]
    content = "\n".join(mark.join(row[::order]) for row in [*header, *rows])
    assert pairs(load(content)) == pairs(load(content, separator=mark)) == rows


@pytest.mark.parametrize(
    ("form", "mark"), [("{0} #{1}", " #"), ("{1}: {0}", ": "), ("{0} - {1}", " - ")]
)
def test_a_mark_that_prose_has_too_is_asked_about(form, mark):
    lines = [form.format(*row) for row in ROWS]
    with pytest.raises(AdvsupError, match=f"--separator '{mark}'.*--separator none"):
        load("\n".join(lines))
    assert pairs(load("\n".join(lines), separator=mark)) == ROWS
    assert [text for text, _ in pairs(load("\n".join(lines), separator="none"))] == lines


@pytest.mark.parametrize(("given", "mark"), [("tab", "\t"), ("\\t", "\t"), ("||", "||")])
def test_a_separator_may_be_given(given, mark):
    assert pairs(load("\n".join(map(mark.join, ROWS)), separator=given)) == ROWS
    with pytest.raises(AdvsupError, match="Give another --separator"):
        load(as_csv(ROWS), separator=given)


@pytest.mark.parametrize(
    "style", [{"quotechar": "'"}, {"quoting": csv.QUOTE_NONE, "escapechar": "\\"}]
)
def test_other_ways_to_protect_a_comma(style):
    assert pairs(load(as_csv([("text", "label"), *ROWS], **style))) == ROWS


@pytest.mark.parametrize("order", [1, -1])
def test_a_text_that_runs_into_unnamed_columns_is_joined_up(order):
    lines = [",".join(row[::order]) for row in [("v2", "v1"), *ROWS]]
    split = load("\n".join(line + "," * (4 - line.count(",")) for line in lines))
    assert pairs(split) == ROWS
    assert list(split.rows[1]) == ["v2", "v1"][::order]
    assert "2 rows with an unquoted text" in split.omissions[0]


def test_thousands_of_empty_columns_are_dropped():
    split = load(as_csv([(*row, *[""] * 4000) for row in [("text", "label"), *ROWS]]))
    assert split.rows == [{"text": text, "label": label} for text, label in ROWS]


@pytest.mark.parametrize(
    "date", ["Tue May 12 09:1{}:07 UTC 2020", "Monday, 1{}th of March 2021 at 9:30 pm"]
)
def test_dates_are_neither_texts_nor_labels(date):
    rows = [
        (label, date.format(at % 2), "The camping shop", text)
        for at, (text, label) in enumerate(ROWS)
    ]
    assert pairs(load(as_csv(rows))) == ROWS


@pytest.mark.parametrize("name", ["prediction", "predicted_label", "y_pred", "modelLabel"])
def test_a_prediction_is_never_taken_for_the_label(name):
    rows = [(text, "bad" if at else "good", label) for at, (text, label) in enumerate(ROWS)]
    assert pairs(load(as_csv([("text", name, "verdict"), *rows]))) == ROWS
    assert load(as_csv([("text", name), *ROWS])).labels == []
    with pytest.raises(AdvsupError, match="--label-column one of 'label', 'gold'"):
        load(as_csv([("text", "label", "gold"), *rows]))


@pytest.mark.parametrize(
    "names", [("text", "text_b"), ("claim", "document"), ("review", "riposte")]
)
def test_pairs_of_texts_are_not_read_by_half(names):
    rows = [(text, f"Was order {at} any good?", label) for at, (text, label) in enumerate(ROWS)]
    with pytest.raises(AdvsupError, match="--context-column"):
        load(as_csv([(*names, "label"), *rows]))


@pytest.mark.parametrize("name", ["title", "notes", "text_lower"])
def test_prose_beside_the_texts_is_no_pair(name, capsys):
    rows = [(text, text.lower(), label) for text, label in ROWS]
    assert pairs(load(as_csv([("text", name, "label"), *rows]))) == ROWS
    assert f"The prose under {name!r} is not read." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["-1", "+1"], ["-1", "1"]),
        (["-1.0", "1.0", ""], ["-1", "1"]),
        (["-2", "-1", "1", "2"], ["-1", "-2", "1", "2"]),
        (["-1", "0", "1"], ["0", "1"]),
        (["-1", "good", "bad"], ["bad", "good"]),
        (["-1"], []),
    ],
)
def test_when_minus_one_is_a_class(labels, classes):
    assert load_split(labelled(labels)).labels == classes


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "b", "a, b"],
        ["a;b", "b;c", "c;a"],
        ["1", "2", "3", "1,2"],
        ["a", "b", "c", "a/b", "b/c"],
        ["a", "b", "c", "a b", "a c"],
        ["['a']", "['a', 'b']"],
    ],
)
def test_several_labels_in_a_cell_are_no_class(labels):
    with pytest.raises(AdvsupError, match="several labels.*--multi-label"):
        load_split(labelled(labels))


@pytest.mark.parametrize(
    "labels",
    [
        ["sci/tech", "arts, music", "q&a", "world"],
        ["home", "garden", "home & garden"],
        ["flight", "airfare", "airline", "flight#airfare", "flight#airline"],
        ["sport", "sport|golf", "sport|tennis"],
        ["1", "1,5", "4,5", "4", "5"],
        ["positive", "very positive", "negative", "very negative"],
    ],
)
def test_a_class_may_hold_a_mark(labels):
    assert load_split(labelled(labels)).labels == sorted(labels)


def test_the_joined_intents_of_atis_are_classes(data_dir):
    assert any("#" in one for one in load_split(data_dir / "classification/atis.test.tsv").labels)


@pytest.mark.parametrize("rows_above", [0, 1500])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"],
)
def test_a_lone_accent_is_kept_however_far_down(encoding, rows_above):
    word = "crèche" if encoding == "mac_roman" else "café"
    rows = [*ROWS * (1 + rows_above // 6), (f"The {word} was shut.", "bad")]
    assert pairs(load(as_csv([("text", "label"), *rows]).encode(encoding))) == rows


def test_an_encoding_may_be_given():
    rows = [*ROWS, ("Łódź was wet.", "bad")]
    content = as_csv(rows).encode("cp1250")
    assert pairs(load(content, encoding="cp1250")) == rows
    with pytest.raises(AdvsupError, match="line 7 is not UTF-8.*--encoding"):
        load(content, encoding="utf-8")
    with pytest.raises(AdvsupError, match="no encoding 'latin-99'"):
        load(content, encoding="latin-99")


def workbook(rows, edits=(), parts=(), **cells):
    """`edits` change its XML, to what Excel writes and openpyxl cannot."""
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [("text", "label"), *rows]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            for pattern, replacement in edits:
                part = re.sub(pattern, replacement, part)
            new.writestr(name, part)
        for name, part in parts:
            new.writestr(name, part)
    return load(edited.getvalue(), "rows.xlsx")


@pytest.mark.parametrize("edits", [[], [('<c r="B8"', '<c r="B8" t="str"')]])
def test_a_formula_without_a_result_is_no_label(edits):
    split = workbook([*ROWS, ("Unrated.", '=IF(C8="","",C8)')], edits)
    assert pairs(split) == [*ROWS, ("Unrated.", None)]


def test_a_workbooks_escapes_are_undone_once():
    stored = "a_x000D_b_x0007_ _x005F_x000D_ x005F_ _xD83D__xDE00_"
    expected = [("a\rb\a _x000D_ x005F_ 😀", "a")]
    assert pairs(workbook([(stored, "a")])) == expected
    # Excel keeps its texts in a table that the sheets share.
    kind = f'<Override PartName="/xl/shared.xml" ContentType="{SHARED_STRINGS}"/>'
    edits = [
        ('<c r="A2".*?</c>', '<c r="A2" t="s"><v>0</v></c>'),
        ("<Override", kind + "<Override"),
    ]
    shared = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{stored}</t></si></sst>'
    assert pairs(workbook([("Other.", "a")], edits, [("xl/shared.xml", shared)])) == expected


def test_a_stray_cell_far_to_the_right_adds_one_column():
    split = workbook(ROWS, XFD2="a stray note here")
    assert (pairs(split), len(split.rows[0])) == (ROWS, 3)


@pytest.mark.parametrize(
    "above", ["Note,These were checked by hand.", "# made on Monday, by the shop team.", "Rows,6"]
)
def test_a_remark_above_the_header_is_no_example(above):
    split = load(f"{above}\n" + as_csv([("text", "label"), *ROWS]))
    assert (pairs(split), split.omissions) == (
        ROWS,
        ["rows.csv: 1 line left out as a title (line 1)."],
    )


def test_a_later_row_does_not_displace_the_header():
    rows = [(*row, "email") for row in ROWS] + [("hello", "question", "text")]
    split = load(as_csv([("utterance", "type", "via"), *rows]), label_column="type")
    assert pairs(split) == [row[:2] for row in rows]


def test_a_column_may_be_named_for_a_class():
    assert pairs(load(as_csv([("sms", "bad"), *ROWS]))) == ROWS


def test_decimal_commas_do_not_outweigh_the_mark_before_the_labels():
    rows = [(f"Sales of 2,5mn , {text}", label) for text, label in ROWS]
    assert pairs(load("\n".join(map("@".join, rows)))) == rows


@pytest.mark.parametrize(("above", "between", "line"), [("// today\n", "", 1), ("", "\n", 2)])
def test_json_lines_count_their_other_lines_too(above, between, line):
    split = load(f'{above}{{"text": "Good."}}\n{between}{{"text": "Bad."}}\n', "rows.jsonl")
    assert (len(split.examples), split.format) == (2, "jsonl")
    assert split.omissions == [f"rows.jsonl: 1 line left out for holding no data (line {line})."]


@pytest.mark.parametrize("separator", ["\t", "@"])
def test_in_a_small_sample_of_many_classes_none_need_recur(separator):
    rows = [(text, f"about_{text.split()[1]}") for text in TEXTS]
    assert pairs(load("\n".join(map(separator.join, rows)))) == rows


@pytest.mark.parametrize(
    "names",
    [
        ("body", "reply"),
        ("text", "agent_response"),
        ("review", "product_name"),
        ("text", "text_fr"),
        ("review_body", "review_headline"),
    ],
)
def test_what_comes_with_a_ticket_or_a_review_does_not_stop_it(names):
    rows = [(f"We will look into order {at}.", *row) for at, row in enumerate(ROWS)]
    assert pairs(load(as_csv([(*names[::-1], "category"), *rows]))) == ROWS


@pytest.mark.parametrize("times", [1, 5])
def test_a_rating_is_the_label_beside_a_title(times):
    rows = [(stars, f"Title {at}", TEXTS[at]) for at, stars in enumerate("514235")] * times
    split = load(as_csv([("rating", "title", "body"), *rows]))
    assert pairs(split) == [(text, stars) for stars, _, text in rows]


@pytest.mark.parametrize("mark", [",", ";"])
def test_lines_that_open_with_recurring_words_are_asked_about(mark):
    lines = [f"{word}{mark} the tent {at} leaks." for at, word in enumerate(["Hi", "Sadly"] * 4)]
    with pytest.raises(AdvsupError, match=f"--separator '{mark}'.*--separator none"):
        load("\n".join(lines))


def test_a_first_row_of_two_words_is_not_silently_taken_for_the_header():
    with pytest.raises(AdvsupError, match="is its header or an example"):
        load(as_csv([("Refund please", "refund"), *ROWS]))


def test_a_forms_field_is_not_silently_taken_for_an_example():
    with pytest.raises(AdvsupError, match="is its header or an example"):
        load(as_csv([("What went wrong with the order", "area"), *ROWS]))


def test_a_rare_class_above_a_sorted_header_is_no_title():
    rows = [("show me the way to the shop", "another"), *ROWS]
    assert pairs(load(as_csv([*rows[:3], ("text", "label"), *rows[3:]]))) == rows


def test_questions_and_their_answers_are_pairs():
    rows = [(f"Was order {at} any good?", *row) for at, row in enumerate(ROWS)]
    with pytest.raises(AdvsupError, match="--context-column"):
        load(as_csv([("text", "answer", "label"), *rows]))


def test_an_arrow_sets_labels_apart_and_a_gap_may():
    assert pairs(load("\n".join(map(" -> ".join, ROWS)))) == ROWS
    with pytest.raises(AdvsupError, match="--separator '    '.*--separator none"):
        load("\n".join(map("    ".join, ROWS)))


def test_the_rule_of_a_markdown_table_is_no_example():
    rows = [("text", "label"), ("---", ":---:"), *ROWS]
    assert pairs(load("".join(f"|{text}|{label}|\n" for text, label in rows))) == ROWS
