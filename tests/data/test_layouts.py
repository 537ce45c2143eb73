"""What labelling tools and toolkits write is read with the labels that people gave."""

import json
from collections import Counter
from pathlib import Path

import pandas
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.data.loading import load_split, split_names
from advsup.data.writing import write_rows

pytestmark = pytest.mark.usefixtures("wherever_rows_are_kept")
GOOD, BAD, ODD = "The pan heats up fast.", "The lid broke at once.", "It came in a box today."
BOTH = [(GOOD, "pos"), (BAD, "neg")]
HALVES = {"positive": 4, "negative": 4}
SAMPLES = {
    "fasttext.txt": {"positive": 5, "negative": 5},
    "nlu.yml": {"book_table": 4, "cancel_booking": 3, "ask_menu": 3},
    "textcat.jsonl": {"positive": 5, "negative": 5},
    "label_studio.json": HALVES,
    "accept_reject.jsonl": {"praise": 4, "not_praise": 4},
    "annotation.jsonl": HALVES,
    "label_list.jsonl": HALVES,
    "one_hot.csv": HALVES,
}
WORDS = st.lists(st.text("abcXY9é'.,!?#:-\"", min_size=1, max_size=6), min_size=1, max_size=5)
ROWS = st.lists(st.tuples(WORDS.map(" ".join), st.sampled_from(["a", "yes", "b_c"])), min_size=1)
quick = settings(
    max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


def pairs(dataset, *split, **options):
    return [(one.text, one.label) for one in load_split(dataset, *split, **options).examples]


def saved(content, name="data.txt"):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return name


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_has_its_labels_whatever_columns_are_named(cases, name):
    split = load_split(path := cases / "layouts" / name)
    assert Counter(one.label for one in split.examples) == SAMPLES[name]
    assert not any(mark in one.text for one in split.examples for mark in ("__", "[", "{"))
    assert load_split(path, text_column="text").examples == split.examples
    assert pairs(path, label_column="none") == [(one.text, None) for one in split.examples]


@pytest.mark.parametrize("name", SAMPLES)
def test_rows_that_are_written_back_read_alike(cases, name):
    split = load_split(cases / "layouts" / name)
    for copy in ("copy.csv", "copy.jsonl"):
        write_rows(Path(copy), split.rows)
        assert load_split(copy).examples == split.examples


@pytest.mark.parametrize("name", [name for name in SAMPLES if ".json" in name])
def test_python_objects_and_parquet_read_as_the_file_does(cases, name):
    import datasets

    text = (cases / "layouts" / name).read_text("utf-8")
    rows = json.loads(text) if name.endswith("json") else list(map(json.loads, text.splitlines()))
    frame = pandas.DataFrame(rows)
    frame.to_parquet("rows.parquet")
    arrays = pandas.read_parquet("rows.parquet")
    for dataset in (rows, frame, "rows.parquet", arrays, datasets.Dataset.from_list(rows)):
        assert pairs(dataset) == pairs(cases / "layouts" / name)


def note(*choices, name="mood", **more):
    result = {"from_name": name, "to_name": "t", "type": "choices", "value": {"choices": choices}}
    return {"result": [result], **more}


def task(text, *notes):
    data = {"body": text, "label": "imported"}
    return {"id": 1, "data": data, "annotations": notes, "predictions": [note("guess")]}


def test_label_studio_counts_only_what_annotators_agree_on():
    tasks = [
        task(GOOD, note("pos"), note("pos"), note("neg", was_cancelled=True)),
        task(BAD, note("pos"), note("neg", ground_truth=True)),
        task(ODD, note("pos"), note("neg")),
        task(ODD),
        task(ODD, {"result": [], "was_cancelled": True}),
    ]
    split = load_split(saved(tasks))
    assert pairs("data.txt") == [*BOTH, *[(ODD, None)] * 3]
    assert (split.text_column, split.label_column) == ("body", "mood")
    assert [one[:6] for one in split.omissions] == ["1 of 5", "2 of 5"]
    assert "disagree" in split.omissions[0]
    assert pairs(saved(tasks[0])) == BOTH[:1]
    assert pairs([task(ODD)]) == [(ODD, None)]


def test_label_studio_with_two_questions_asks_which():
    tasks = [task(text, note(label), note(text[4], name="tone")) for text, label in BOTH * 3]
    with pytest.raises(AdvsupError, match="--label-column.*'mood', 'tone'"):
        load_split(tasks)
    assert pairs(tasks, label_column="mood") == BOTH * 3


def test_label_studios_flat_exports_have_a_row_for_each_task():
    votes = [(1, GOOD, "pos"), (1, GOOD, "pos"), (2, BAD, "neg"), (3, ODD, "pos"), (3, ODD, "neg")]
    votes += [(4, GOOD, "pos"), (5, BAD, "neg")]
    rows = [
        {"body": text, "id": number, "mood": label, "annotator": at % 2, "annotation_id": at}
        | {"created_at": "2024-01-01", "lead_time": 1.5}
        for at, (number, text, label) in enumerate(votes)
    ]
    pandas.DataFrame(rows).sort_index(axis=1).to_csv("flat.csv", index=False)
    for dataset in (saved(rows), "flat.csv"):
        assert pairs(dataset) == [*BOTH, (ODD, None), *BOTH]
        assert "2 further annotations" in load_split(dataset).omissions[-1]


def prodigy(text, answer="accept", **more):
    return {"text": text, "_input_hash": 1, "_task_hash": 2, "answer": answer, **more}


def test_prodigys_one_label_makes_two_classes_with_the_rejected_first(cases):
    split = load_split(cases / "layouts/accept_reject.jsonl")
    assert [one.label for one in split.examples] == ["praise"] * 4 + ["not_praise"] * 4
    assert split.class_names == ["not_praise", "praise"]
    rows = [prodigy(GOOD, label="OK"), prodigy(ODD, "ignore", label="OK")]
    rows.append(prodigy(BAD, "Reject", label=" ok"))
    assert pairs(rows) == [(GOOD, "ok"), (ODD, None), (BAD, "not_ok")]


def test_prodigys_rejected_label_among_several_is_no_label():
    rows = [prodigy(text, label=label) for text, label in BOTH]
    assert pairs([*rows, prodigy(ODD, "reject", label="pos")]) == [*BOTH, (ODD, None)]


def test_prodigys_choices():
    options = [{"id": "pos", "text": "Good"}, {"id": "neg", "text": "Bad"}]
    rows = [prodigy(text, accept=[label], options=options) for text, label in BOTH]
    rows += [prodigy(ODD, answer, accept=["pos"]) for answer in ("ignore", "reject")]
    assert pairs([*rows, prodigy(ODD, accept=[])]) == [*BOTH, *[(ODD, None)] * 3]


def argilla_1(text, label, status):
    guess = {"prediction": [{"label": "guess", "score": 1}], "multi_label": False}
    status = "Validated" if status == "submitted" else "Discarded"
    return {"text": None, "inputs": {"body": text}, "annotation": label, "status": status} | guess


def argilla_feedback(text, label, status):
    answers = [{"user_id": "u", "value": label, "status": status}] if label else []
    guess = {"label-suggestion": "guess", "label-suggestion-metadata": {"score": 1}}
    return {"body": text, "label": answers} | guess


def argilla_2(text, label, status):
    comment = [{"value": "I was not at all sure about this one."}]
    answers = {"mood": [{"value": label, "user_id": "u"}], "why": comment}
    return {
        "fields": {"body": text},
        "suggestions": {"mood": {"value": "guess"}},
        "responses": answers if label and status == "submitted" else {},
    }


def argilla_2_flat(text, label, status):
    answers = {"mood.responses": label and [label], "mood.responses.status": label and [status]}
    return {"body": text, "status": "completed", "label.suggestion": "guess"} | answers


@pytest.mark.parametrize("record", [argilla_1, argilla_feedback, argilla_2, argilla_2_flat])
def test_argillas_suggestions_and_discarded_answers_are_no_labels(record):
    rows = [record(*pair, "submitted") for pair in BOTH]
    others = [record(ODD, None, "submitted"), record(ODD, "pos", "discarded")]
    pandas.DataFrame(rows + others).to_csv("rows.csv", index=False)
    for dataset in (rows + others, "rows.csv"):
        assert pairs(dataset) == [*BOTH, (ODD, None), (ODD, None)]
    assert pairs(others[:1] * 3) == [(ODD, None)] * 3


@pytest.mark.parametrize("name", ["label", "labels", "cats", "Intents", "tags"])
def test_a_list_of_one_is_that_label_and_an_empty_one_is_none(name):
    rows = [{"id": at, "data": text, name: [label]} for at, (text, label) in enumerate(BOTH)]
    rows.append({"id": 2, "data": ODD, name: []})
    pandas.DataFrame(rows).to_csv("rows.csv", index=False)
    assert pairs(rows) == pairs("rows.csv") == [*BOTH, (ODD, None)]


def test_a_vector_of_flags_gives_the_position_of_its_1():
    assert pairs([(GOOD, [0, 0, 1]), (BAD, [1, 0, 0])]) == [(GOOD, "2"), (BAD, "0")]


def test_older_doccano_lists_each_annotators_label():
    votes = {GOOD: [3, 3], BAD: [4], ODD: [3, 4]}
    rows = [
        {"text": text, "annotation_approver": None}
        | {"annotations": [{"label": one, "user": user} for user, one in enumerate(labels)]}
        for text, labels in votes.items()
    ]
    assert pairs(rows) == [(GOOD, "3"), (BAD, "4"), (ODD, None)]


@pytest.mark.parametrize("mark", [{"multi_label": False}, {"prediction": [{"label": "guess"}]}])
def test_argillas_annotation_beside_one_mark(mark):
    assert pairs([{"text": text, "annotation": label} | mark for text, label in BOTH]) == BOTH


def test_a_class_column_may_have_a_name_that_suits_labels():
    saved(f"text,pos,neg,off_topic\n{GOOD},1,N/A,0\n{BAD},,1,0\n{ODD},0,0,1\n")
    assert pairs("data.txt") == [*BOTH, (ODD, "off_topic")]


def test_class_columns_beside_another_column_of_classes_are_offered():
    saved("text,source,pos,neg\n" + f"{GOOD},web,1,0\n{BAD},app,0,1\n" * 3)
    with pytest.raises(AdvsupError, match="--label-column one of 'source'.*'one_hot'"):
        load_split("data.txt")
    assert pairs("data.txt", label_column="one_hot") == BOTH * 3


@pytest.mark.parametrize("header", ["spam_label,verified", "gold,model", "spam,prediction"])
def test_a_flag_that_is_the_label_stays_so_beside_another_flag(header):
    saved(f"text,{header}\n" + f"{GOOD},0,1\n{BAD},1,0\n" * 3)
    assert pairs("data.txt") == [(GOOD, "0"), (BAD, "1")] * 3


def test_spacys_categories():
    cats = [{"pos": 1.0, "neg": 0}, {"neg": True}, {"pos": 0, "neg": 0}, {"pos": 0.8, "neg": 0.2}]
    texts = [GOOD, BAD, ODD, ODD]
    rows = [{"text": text, "cats": one} for text, one in zip(texts, cats, strict=True)]
    as_pairs = [(row["text"], {"cats": row["cats"]}) for row in rows]
    assert pairs(rows) == pairs(as_pairs) == [*BOTH, (ODD, None), (ODD, None)]
    rows = [{"text": GOOD, "cats": {"RUDE": 0}}, {"text": BAD, "cats": {"RUDE": 1}}]
    assert pairs(rows) == [(GOOD, "not_rude"), (BAD, "rude")]


@pytest.mark.parametrize("kind", [bool, int, float])
@pytest.mark.parametrize("prefix", ["", "label_"])
def test_a_column_for_each_class(kind, prefix):
    rows = [*BOTH, (ODD, "other"), (ODD, None)]
    frame = pandas.DataFrame(rows, columns=["body", "mood"])
    frame = pandas.get_dummies(frame, columns=["mood"], prefix=prefix, prefix_sep="", dtype=kind)
    frame.to_csv("rows.csv")
    assert pairs(frame) == pairs("rows.csv") == rows
    one = load_split(frame, label_column=f"{prefix}pos")
    assert (one.examples[0].label in ("1", "true"), list(one.rows[0])) == (True, list(frame))


@pytest.mark.parametrize(
    "content",
    [
        f"__label__pos {GOOD}\n\n__label__neg {BAD}",
        f"{GOOD} __label__pos\r\n{BAD}\t__label__neg\r\n",
        f"\ufeff__label__pos , {GOOD}\n__label__neg , {BAD}\n",
        f"__label__pos,{GOOD}\n__label__neg,{BAD}\n",
        f"label\ttext\n__label__pos\t{GOOD}\n__label__neg\t{BAD}\n",
    ],
)
def test_fasttexts_labels_wherever_they_stand(content):
    assert pairs(saved(content)) == BOTH


@quick
@given(ROWS)
def test_fasttexts_lines_give_back_what_was_written(rows):
    rows = [(f"So {text}", label) for text, label in rows]
    lines = [f"__label__{label} {text}" for text, label in rows]
    assert pairs(saved("\n".join(lines))) == pairs(lines) == rows


def test_rasas_examples_lose_their_markup_and_the_rest_is_counted():
    content = """# Written by hand
version: "3.1"
nlu:
- intent: yes
  examples: |
    - fly to [Rome](city) or [NYC](city:New York) [sic]
    - from [Oslo]{"entity": "city", "role": "from"}, #1 choice
    - a [pear][{"entity": "fruit"}, {"entity": "gift"}] please
- synonym: New York
  examples: |
    - NYC
- regex: zip
  examples: |
    - [0-9]{5}
- lookup: city
  examples: |
    - Rome
- intent: faq/hours
  metadata: {tone: calm}
  examples:
  - text: |
      open on [Monday](day)?
    metadata: {tone: neutral}
"""
    assert pairs(saved(content)) == [
        ("fly to Rome or NYC [sic]", "yes"),
        ("from Oslo, #1 choice", "yes"),
        ("a pear please", "yes"),
        ("open on Monday?", "faq/hours"),
    ]
    assert load_split("data.txt").omissions[0].startswith("3 entries")


@quick
@given(ROWS)
def test_rasas_examples_give_back_what_was_written(rows):
    entries = [{"intent": label, "examples": f"- [{text}](thing)\n"} for text, label in rows]
    assert pairs(saved(yaml.safe_dump({"nlu": entries}))) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nlu:\n- intent: a\n examples: [", "line 3 is not valid YAML"),
        ("nlu:\n- !!python/name:os.getcwd ''", "line 2 is not valid YAML"),
        ("nlu:\n- &a {intent: a, examples: '- hi'}\n- *a", "alias"),
        ("- text: Fine.\n  label: pos", "no `nlu` key"),
    ],
)
def test_bad_yaml_is_refused(content, message):
    with pytest.raises(AdvsupError, match=message):
        load_split(saved(content, "data.yml"))


def test_rasas_json():
    examples = [{"text": text, "intent": label, "entities": []} for text, label in BOTH]
    assert pairs(saved({"rasa_nlu_data": {"common_examples": examples}})) == BOTH


@pytest.mark.parametrize(
    "content",
    [
        f"__label__a {GOOD}\n__label__a __label__b {BAD}\n",
        f"text,label\n{GOOD},['a']\n{BAD},['a' 'b']\n",
        f"text,a,b,c\n{GOOD},0,0,1\n{BAD},1,1,0\n",
        [{"text": GOOD, "label": ["a"]}, {"text": BAD, "label": ["a", "b"]}],
        [{"text": GOOD, "cats": {"a": 1, "b": 0}}, {"text": BAD, "cats": {"a": 1, "b": 1}}],
        [task(GOOD, note("a")), task(BAD, note("a", "b"))],
        [prodigy(GOOD, accept=["a"]), prodigy(BAD, accept=["a", "b"])],
        [argilla_2_flat(GOOD, ["a"], "submitted"), argilla_2_flat(BAD, ["a", "b"], "submitted")],
    ],
)
def test_several_labels_stop_the_run_unless_labels_are_left_out(content):
    with pytest.raises(AdvsupError, match="row 2.*a.*b.*--multi-label") as caught:
        load_split(saved(content))
    assert "--label-column none" in str(caught.value)
    assert pairs("data.txt", label_column="none") == [(GOOD, None), (BAD, None)]


@pytest.mark.parametrize(
    "others",
    [
        [{"answer": "Yes, it does."}, {"answer": "No."}],
        [{"answer": "accept"}, {"answer": "reject"}],
        [{"cats": 2}, {"cats": 0}],
        [{"cats": ["Tom"]}, {"cats": []}],
        [{"cats": {"Tom": 1}}, {"cats": {"Tom": 0}}],
        [{"data": {"a": 1}, "annotations": [{"by": "me"}]}] * 2,
        [{"annotation": "checked", "prediction": "pos"}] * 2,
        [{"new": 1, "used": 0}, {"new": 0, "used": 1}],
        [{"reply-suggestion": "Thanks", "responses": 2, "fields": 3}] * 2,
    ],
)
def test_a_plain_table_with_a_tools_column_names_stays_plain(others):
    rows = [{"text": a, "label": b} | more for (a, b), more in zip(BOTH, others, strict=True)]
    assert pairs(rows) == BOTH
    assert load_split(rows).rows == rows


def test_splits_in_one_file(cases):
    path = cases / "layouts/splits_in_one.json"
    sizes = {name: len(pairs(path, name)) for name in split_names(path)}
    assert sizes == {"train": 4, "dev": 2, "test": 2}


def test_out_of_scope_rows_are_a_split_of_their_own_and_are_mentioned():
    saved({"oos_val": [[ODD, "oos"]], "val": BOTH, "train": BOTH, "labels": ["neg", "pos"]})
    assert split_names("data.txt") == ["oos_val", "dev", "train"]
    assert (pairs("data.txt"), pairs("data.txt", "oos_val")) == (BOTH, [(ODD, "oos")])
    assert "1 rows under 'oos_val'" in load_split("data.txt").omissions[0]


def test_a_column_named_like_a_split_is_a_column():
    columns = {"Feedback": [GOOD, BAD], "label": ["pos", "neg"], "valid": [True, True]}
    assert pairs(columns) == pairs(saved(columns)) == BOTH


@pytest.mark.parametrize("names", [["text", "label"], ["Feedback", "Mood"]])
@pytest.mark.parametrize("orient", ["index", "columns"])
def test_pandas_json_with_a_string_index(names, orient):
    frame = pandas.DataFrame(BOTH * 3, columns=names, index=["test", *"bcdef"])
    frame.to_json("rows.json", orient=orient)
    assert pairs("rows.json") == pairs(frame.to_dict(orient.replace("columns", "dict"))) == BOTH * 3


def test_rare_keys_share_a_column_but_those_of_wide_rows_do_not():
    rows = [{"text": GOOD, "label": "pos", f"key{at}": 1} for at in range(3000)]
    split = load_split(saved("\n".join(map(json.dumps, rows))))
    assert (len(split.examples), split.labels) == (3000, ["pos"])
    assert split.rows[7] == {"text": GOOD, "label": "pos", "other_keys": {"key7": 1}}
    assert "3,000 keys" in split.omissions[0]
    wide = {f"key{at}": 0.5 for at in range(1100)}
    assert pairs([{"text": text, "label": label} | wide for text, label in BOTH]) == BOTH


def test_rasas_markdown():
    content = (
        "<!-- shop -->\n## intent:pos\n- The [pan](item) heats up fast. <!-- new -->\n\n"
        f"## synonym:pan\n- skillet\n## intent: neg\n* {BAD}\n"
    )
    Path("nlu.md").write_text(content)
    assert pairs("nlu.md") == BOTH


@pytest.mark.parametrize(("index", "header"), [(True, True), (False, True), (False, False)])
def test_tables_of_texts_and_of_labels_side_by_side(index, header):
    frame = pandas.DataFrame(BOTH * 3, columns=["review", "mood"], index=range(7, 13))
    frame[["review"]].to_csv("X_test.csv", index=index, header=header)
    frame.mood.to_csv("y_test.csv", index=index, header=header)
    assert pairs(".") == BOTH * 3
    frame.mood[1:].to_csv("y_test.csv", index=index, header=header)
    with pytest.raises(AdvsupError, match="has 6 rows, and y_test.csv has 5"):
        load_split(".")


def test_a_list_of_class_numbers_gets_the_declared_names():
    import datasets

    classes = datasets.Sequence(datasets.ClassLabel(names=["neg", "pos"]))
    rows = datasets.Dataset.from_dict({"text": [GOOD, BAD], "labels": [[1], [0]]})
    rows = rows.cast_column("labels", classes)
    rows.to_parquet("rows.parquet")
    assert pairs(rows) == pairs("rows.parquet") == BOTH


def test_labels_in_another_order_than_their_texts_are_refused():
    frame = pandas.DataFrame(BOTH * 3, columns=["text", "label"])
    frame.text.to_csv("test_texts.csv")
    frame.label[::-1].to_csv("test_labels.csv")
    with pytest.raises(AdvsupError, match="ids of test_texts.csv in their order"):
        load_split(".")


def test_texts_of_any_name_beside_their_labels():
    Path("reviews.txt").write_text(f"{GOOD}\n{BAD}\n")
    Path("labels.txt").write_text("pos\nneg\n")
    assert pairs(".") == BOTH


def test_a_chatbots_patterns():
    intents = [{"tag": tag, "patterns": [text], "responses": [ODD]} for text, tag in BOTH]
    assert pairs(saved(json.dumps({"intents": intents}))) == BOTH


def test_yes_and_no_in_a_column_for_each_class():
    assert pairs({"text": [GOOD, BAD], "pos": ["Yes", "No"], "neg": ["No", "Yes"]}) == BOTH
