import pytest

from dtengine.bdd.runner import files_to_run
from dtengine.bdd.tck import is_tck_file, run_tck
from dtengine.errors import DtengineError
from tests.formats.dmn.models import decision, literal, model

NULL, EXPECTS_ERROR = '<value xsi:nil="true"/>', 'errorResult="true"'


def number(text):
    return f'<value xsi:type="xsd:decimal">{text}</value>'


def case(expected, name="third", x=1, more=""):
    result = f'<resultNode name="{name}" {more}><expected>{expected}</expected></resultNode>'
    return (
        f'<testCase><inputNode name="x">{number(x)}</inputNode>{result * bool(expected)}</testCase>'
    )


@pytest.fixture
def kit(tmp_path):
    def write(*cases):
        parts = decision("third", literal("x / 3")), decision("script", literal("x && 1"))
        parts += (
            decision("endless", literal("for i in 1..10**12 return i")),
            decision("misspelt", literal("f(x)")),
        )
        (tmp_path / "m.dmn").write_text(model(*parts), encoding="utf-8")
        (tmp_path / "t.xml").write_text(
            '<testCases xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
            "<modelName>m.dmn</modelName>\n" + "\n".join(cases) + "</testCases>",
            encoding="utf-8",
        )
        return tmp_path / "t.xml"

    return write


def test_a_right_case_passes(kit):
    path = kit(case(number("0.333333333333")), case(number("1.00"), x=3))
    assert is_tck_file(path)
    assert not is_tck_file(path.with_name("m.dmn"))
    assert run_tck(path) == [("1", 2, None), ("2", 3, None)]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (case(number("0.333")), "0.333 was expected"),
        (case('<value xsi:type="xsd:boolean">true</value>', x=3), "true was expected"),
        (case('<value xsi:nil="true"/>'), "null was expected"),
        (case('<value xsi:nil="true"/>', "script"), "cannot be run"),
        (case(NULL, "script", more=EXPECTS_ERROR), "cannot be run"),
        (case(NULL, "endless", more=EXPECTS_ERROR), "past the limit"),
        (case(NULL, "misspelt"), "no function"),
        (case(number("1"), "thrid"), "did you mean `third`"),
        (case(number("one")), "cannot be read as decimal"),
        (case(""), "checks nothing"),
    ],
)
def test_a_wrong_case_fails(kit, wrong, message):
    ((_name, _line, failure),) = run_tck(kit(wrong))
    assert message in failure


def test_a_file_with_no_cases_is_no_pass(kit):
    with pytest.raises(DtengineError, match="at least one"):
        run_tck(kit())


def test_the_kits_own_cases_pass(shared):
    files = files_to_run([str(shared / "corpus/dmn-tck")])
    assert [failure for file in files for _name, _line, failure in run_tck(file)] == [None] * 77
