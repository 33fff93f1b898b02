"""Writing small DMN files in tests."""

from xml.sax.saxutils import escape

from dtengine.formats import loads

DMN_13 = "https://www.omg.org/spec/DMN/20191111/MODEL/"


def model(*parts, namespace=DMN_13):
    camunda = 'xmlns:camunda="http://camunda.org/schema/1.0/dmn"'
    return f'<definitions xmlns="{namespace}" {camunda}>\n' + "\n".join(parts) + "\n</definitions>"


def text(tag, content, more=""):
    """Content that is already an element stands as it is."""
    if content.startswith(f"<{tag}"):
        return content
    return f"<{tag} {more}><text>{escape(content)}</text></{tag}>"


def column(expression, type="", more="", values=""):
    source = text("inputExpression", expression, f'typeRef="{type}"')
    return f"<input {more}>{source}{text('inputValues', values) if values else ''}</input>"


def table(columns, *rules, hit="UNIQUE", outputs='<output name="y"/>'):
    """Each rule is its cells, then its outcomes."""
    rows = (
        "".join(text("inputEntry", cell) for cell in rule[: len(columns)])
        + "".join(text("outputEntry", cell) for cell in rule[len(columns) :])
        for rule in rules
    )
    body = "".join(f"\n<rule>{row}</rule>" for row in rows)
    return f'<decisionTable hitPolicy="{hit}">{"".join(columns)}{outputs}{body}</decisionTable>'


def literal(expression):
    return text("literalExpression", expression)


def decision(name, logic, *required):
    links = "".join(
        f'<informationRequirement><requiredDecision href="#{id}_id"/></informationRequirement>'
        for id in required
    )
    return f'<decision id="{name}_id" name="{name}">{links}{logic}</decision>'


def input_data(name, type):
    return f'<inputData name="{name}"><variable name="{name}" typeRef="{type}"/></inputData>'


def load(*parts, **options):
    """The file's last table."""
    return loads(model(*parts, **options), "t.dmn")[-1]


def one(columns, *rules, **options):
    return load(decision("d", table(columns, *rules, **options)))
