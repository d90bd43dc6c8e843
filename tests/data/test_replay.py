import json

import numpy as np
import pytest

from forestlab.data import Schema, apply_schema, load_table, read_source
from forestlab.errors import InputError

NAN = np.nan
TRAINING = b"""id,sg,dipstick,gene,smoker,outcome
1,1.005,-,AA,TRUE,no
2,1.02,+,Aa,FALSE,yes
3,1.03,++,aa,TRUE,yes
4,1.01,-,AA,FALSE,no
"""


@pytest.fixture
def schema():
    return load_table(TRAINING).schema


def test_a_new_table_is_read_by_the_training_rules(schema):
    text = (
        "Outcome;SMOKER;extra;gene;dipstick;sg;id\n"
        "YES;1;a;aa;-;1,02;007\n;false;b;aA;+++;high;7\nmaybe;;c;Aa;+;2,5;8\n"
    )
    new = apply_schema(schema, read_source(text.encode()))
    frame = schema.frame(new.X).astype(object)
    assert frame.where(frame.notna(), None).to_dict("list") == {
        "sg": [1.02, None, 2.5],
        "dipstick": ["-", None, "+"],
        "gene": ["aa", None, "Aa"],
        "smoker": ["TRUE", "FALSE", None],
    }
    assert (new.y.tolist(), new.unseen_classes) == ([1, -1, -1], ("maybe",))
    assert new.groups.tolist() == [0, 0, 1]
    assert new.unseen == {"dipstick": 1, "gene": 1}
    assert new.unreadable == new.out_of_range == {"sg": 1}
    assert new.columns["id"].tolist() == ["007", "7", "8"]


def test_one_row_is_enough(schema):
    new = apply_schema(schema, read_source(b'sg,dipstick,gene,smoker\n"1,015",-,aa,true\n'))
    assert schema.frame(new.X).iloc[0].tolist() == [1.015, "-", "aa", "TRUE"]
    assert new.y is None and new.patient_ids is None


def test_a_row_of_missing_values_is_kept(schema):
    text = b"id,sg,dipstick,gene,smoker\nA,1.01,+,aa,true\nB,,,,\nC,1.02,+,aa,true\nD,,,,\n"
    assert apply_schema(schema, read_source(text)).n_rows == 4


def test_a_missing_column_is_named(schema):
    with pytest.raises(InputError, match=r'lacks 1 column .*"dipstick"\. Did you mean "dipstik"'):
        apply_schema(schema, read_source(TRAINING.replace(b"dipstick", b"dipstik")))


def test_the_cutoff_is_replayed(table_with, csv_of):
    schema = table_with({"outcome": [1.5, 7, 3, 9]}, cutoff=5).schema
    new = apply_schema(schema, read_source(csv_of({"filler": [1, 2, 4], "outcome": [5, "", 4.9]})))
    assert new.y.tolist() == [1, -1, 0]


def test_a_schema_survives_json(schema):
    assert Schema.from_dict(json.loads(json.dumps(schema.to_dict()))) == schema


@pytest.mark.parametrize(
    "change",
    [
        {"classes": ["yes"]},
        {"classes": ["yes", "yes"]},
        {"positive": "perhaps"},
        {"label": None},
        {"features": []},
        {"features": [{"name": "a"}, {"name": "a"}]},
        {"features": [{"name": "a", "levels": []}]},
        {"features": [{"name": "a", "levels": [1, 2]}]},
        {"features": [{"name": "a", "low": 2, "high": 1}]},
        {"features": [{"name": "a", "low": NAN, "high": 1}]},
        {"features": [{"name": "a", "code": "print()"}]},
    ],
)
def test_an_altered_schema_is_refused(schema, change):
    with pytest.raises(InputError, match="not valid"):
        Schema.from_dict(schema.to_dict() | change)


@pytest.mark.parametrize(
    ("learned", "given", "refusal"),
    [
        (("60 kg", "70 kg"), ("132 lb", "154 lb"), 'in "lb" here, but .* in "kg"'),
        (("35%", "65%"), ("0.4", "0.6"), 'in "shares of 1" here'),
        (("0.35", "0.65"), ("40%", "60%"), 'learned it in "shares of 1"'),
        (("60 kg", "70 kg"), ("65", "66"), None),
        (("35%", "65%"), ("40", "60"), None),
        (("35", "65"), ("40%", "60%"), None),
        (("0.2%", "4.5%"), ("0.4", "0.6"), None),
    ],
)
def test_a_column_in_another_unit_is_refused(csv_of, learned, given, refusal):
    schema = load_table(csv_of({"x": learned * 3, "outcome": ["no", "yes"] * 3})).schema
    schema, source = Schema.from_dict(schema.to_dict()), read_source(csv_of({"x": given}))
    if refusal:
        with pytest.raises(InputError, match=refusal):
            apply_schema(schema, source)
    else:
        assert apply_schema(schema, source).X[0, 0] == float(given[0].rstrip("%"))


def test_what_is_no_table_is_named():
    with pytest.raises(InputError, match="not ndarray"):
        read_source(np.zeros((2, 2)))
