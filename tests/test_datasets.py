import pandas as pd

from helpers import load_mnist_27, load_olive, load_polls_2008, load_wage


def test_text_columns_and_digit_labels_are_categorical():
    for table in (load_wage(), load_olive(), load_mnist_27().train, load_mnist_27().test):
        others = table.select_dtypes(exclude="number")
        assert len(others.columns) > 0
        assert all(isinstance(dtype, pd.CategoricalDtype) for dtype in others.dtypes)


def test_the_tables_have_the_sizes_that_they_have_in_r():
    assert load_olive().shape == (572, 10)
    assert load_olive()["region"].value_counts(sort=False).tolist() == [151, 98, 323]
    assert load_polls_2008()["day"].agg(["min", "max", "size"]).tolist() == [-155, -1, 131]


def test_changing_a_table_leaves_the_next_load_alone():
    table = load_wage()
    table["age"] = 0
    assert load_wage()["age"].min() == 18
