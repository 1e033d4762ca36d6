from geomodels.columns.counts import counted, say_days
from geomodels.columns.schema import Column
from geomodels.design.input_words import in_words


def test_one_alone_is_singular():
    assert [counted(n, "mix") for n in (0, 1, 1030)] == ["0 mixes", "1 mix", "1,030 mixes"]
    assert (counted(2, "epoch"), counted(2, "batch")) == ("2 epochs", "2 batches")
    assert [say_days(age) for age in (0.5, 1.0, 1.00001, 28)] == [
        "0.5 days",
        "1 day",
        "1 day",
        "28 days",
    ]
    assert in_words(Column("age", "age", "days", "Age"), 1.0) == "Age 1 day"
