"""The shop in `examples/`. The manual's page about it is run too, by `test_manual.py`."""

import shutil
from pathlib import Path

import pytest

from tests.bdd.suites import run_pytest


@pytest.fixture(autouse=True)
def shop(root, tmp_path):
    shutil.copytree(root / "examples/shop", tmp_path / "a shop")


def plant(module, right, wrong):
    path = Path(f"a shop/shop/{module}.py")
    assert right in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")


def test_it_passes_from_outside_its_folder_under_both_runners(cli):
    result, ran = cli("test", "a shop", "--fail-under", 100), run_pytest(".", "a shop")
    assert (result.exit_code, ran.returncode) == (0, 0), result.output + ran.stdout
    assert (result.stdout.count("was tested"), ran.stdout.count("was tested")) == (3, 3)


def test_a_bug_in_each_function_is_reported_at_its_rule_under_both_runners(cli):
    plant("customers", "orders >= 10", "orders > 10")
    plant("pricing", "return 10", "return 15")
    plant("delivery", "3 * parcel.weight", "3 * parcel.wieght")
    result, ran = cli("test", "a shop"), run_pytest(".", "a shop")
    assert (result.exit_code, ran.returncode) == (1, 1)
    for text in (result.stdout, ran.stdout):
        rules = {line.split("/")[-1] for line in text.splitlines() if "the rule, at" in line}
        assert rules == {"tier.yaml:9:", "discount.yaml:11:", "shipping.yaml:10:"}
        assert "wrong test" not in text


def test_the_shops_own_steps_find_a_bug_outside_the_three_functions():
    plant("checkout", "shipping=price(parcel)", "shipping=price(parcel) + 1")
    ran = run_pytest("a shop")
    assert "1 failed" in ran.stdout
    assert "shipping: 5.00" in ran.stdout
