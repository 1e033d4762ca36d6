"""What a user says of a column survives whatever is then done with the table."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer

import geomodels as gm
from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.schema import describe
from geomodels.columns.tags import split_tag
from geomodels.datasets.template import as_table
from geomodels.exports import csv_bytes
from tests.shared import INPUTS

TABLE = as_table(gm.example("mortar")).drop(columns="Mix").rename(columns={"age_days": "Reife"})
CORRECTED = gm.read_mixes(TABLE, roles={"Reife": "age"})
EXTRA = pd.DataFrame({"Humidity": 50.0}, CORRECTED.X.index)


def meanings(columns):
    return [(column.quantity, column.unit) for column in columns.values()]


@pytest.mark.parametrize(
    "work",
    [
        lambda X: X.join(EXTRA),
        lambda X: pd.concat([EXTRA, X], axis=1),
        lambda X: EXTRA.merge(X, left_index=True, right_index=True),
        lambda X: pd.read_csv(io.StringIO(X.to_csv(index=False))),
        lambda X: X.rename(columns=lambda name: name.upper().replace(" ", "_")),
        lambda X: X.merge(X.iloc[:, -1:], left_index=True, right_index=True),
        lambda X: SimpleImputer().set_output(transform="pandas").fit_transform(X),
    ],
)
def test_a_corrected_age_still_keeps_a_mixs_ages_together(work):
    model = gm.StrengthModel().fit(work(CORRECTED.X), CORRECTED.y)
    assert model.data_.mix.nunique() == 26
    assert model.validate().metrics["rmse"] > 3


def test_only_the_corrected_header_changes_and_the_users_own_still_finds_it():
    assert list(CORRECTED.X) == [*TABLE.columns[:6], "Reife [as age, days]"]
    assert CORRECTED.columns["Reife [as age, days]"].label == "Age, days"
    model = gm.StrengthModel().fit_dataset(CORRECTED)
    assert (model.predict(TABLE) == model.predict(CORRECTED.X)).all()


@pytest.mark.parametrize(
    "options",
    [
        {"roles": {"Reife": "age"}, "units": {"Reife": "weeks"}},
        {"roles": {"Reife": "category", "naoh_molarity": "input"}},
        {"roles": {"Reife": "slag"}, "units": {"Reife": "%"}},
        {"inputs": ["naoh_molarity", "Slump (mm)", "Run"]},
    ],
)
def test_a_downloaded_table_is_read_as_it_was_corrected(options):
    table = TABLE.assign(**{"Slump (mm)": TABLE.index * 7 % 40 + 80.0, "Run": TABLE.index + 1})
    data = gm.read_mixes(table, **options)
    again = gm.read_mixes(csv_bytes(as_table(data)))
    pd.testing.assert_frame_equal(again.X, data.X)
    assert again.columns == data.columns


@given(
    st.dictionaries(
        st.sampled_from(list(TABLE.columns[:7])),
        st.sampled_from([key for key in QUANTITIES if key != "specimen"]),
        max_size=3,
    )
)
def test_the_headers_alone_always_give_the_columns_meanings(roles):
    try:
        data = gm.read_mixes(TABLE.head(40), roles=roles)
    except gm.InputError:
        return  # the header's unit does not suit the role
    assert meanings(describe(data.X)) == meanings(data.columns)


def test_a_tags_unit_survives_a_change_of_case():
    assert split_tag("Wärme [as curing_temp, °F]".lower()) == ("wärme", "curing_temp", "°F")


def test_a_namesake_that_is_tagged_with_another_unit_is_refused():
    model = gm.StrengthModel().fit_dataset(CORRECTED)
    with pytest.raises(gm.InputError, match="is in weeks, but the model needs days"):
        model.predict(TABLE.rename(columns={"Reife": "Reife [as age, weeks]"}))


def test_an_id_depends_on_the_rows_and_not_on_the_name_or_the_notes():
    data = gm.read_mixes(INPUTS / "three-cures.csv")
    assert data.id == "70272874b91ccb0b"
    assert replace(data, name="other", notes=["reworded"]).identified().id == data.id
    assert replace(data, y=data.y + 0.1).identified().id != data.id
