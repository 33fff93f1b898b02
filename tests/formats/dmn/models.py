"""Writing small DMN files in tests."""

from xml.sax.saxutils import escape

from dtengine.formats import loads

DMN_13 = "https://www.omg.org/spec/DMN/20191111/MODEL/"


CAMUNDA_7 = 'namespace="http://camunda.org/schema/1.0/dmn"'
CAMUNDA_8 = f'{CAMUNDA_7} xmlns:m="http://camunda.org/schema/modeler/1.0"'
CAMUNDA_8 += ' m:executionPlatform="Camunda Cloud"'


def model(*parts, namespace=DMN_13, more=""):
    camunda = f'xmlns:camunda="http://camunda.org/schema/1.0/dmn" {more}'.strip()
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
    variable = f'<variable name="{name}" typeRef="{type}"/>'
    return f'<inputData id="{name}_id" name="{name}">{variable}</inputData>'


def item(name, type, allowed="", collection=False, nullable=False):
    more = f'isCollection="{str(collection).lower()}"'
    more += ' xmlns:dt="urn:dtengine:format:1" dt:nullable="true"' * nullable
    values = text("allowedValues", allowed) if allowed else ""
    return (
        f'<itemDefinition name="{name}" {more}><typeRef>{type}</typeRef>{values}</itemDefinition>'
    )


def structure(name, **parts):
    inside = "".join(
        f'<itemComponent name="{key}"><typeRef>{type}</typeRef></itemComponent>'
        for key, type in parts.items()
    )
    return f'<itemDefinition name="{name}">{inside}</itemDefinition>'


def function(logic, tag="functionDefinition", **parameters):
    formal = (f'<formalParameter name="{n}" typeRef="{t}"/>' for n, t in parameters.items())
    return f"<{tag}>{''.join(formal)}{logic}</{tag}>"


def knowledge(name, logic, **parameters):
    body = function(logic, "encapsulatedLogic", **parameters)
    return f'<businessKnowledgeModel id="{name}_id" name="{name}">{body}</businessKnowledgeModel>'


def context(result="", **entries):
    named = (f'<variable name="{key}"/>{logic}' for key, logic in entries.items())
    inside = "".join(f"<contextEntry>{each}</contextEntry>" for each in (*named, result) if each)
    return f"<context>{inside}</context>"


def load(*parts, **options):
    """The file's last table."""
    return loads(model(*parts, **options), "t.dmn")[-1]


def one(columns, *rules, **options):
    return load(decision("d", table(columns, *rules, **options)))


def camunda_7(columns, *rules, **options):
    source = model(decision("d", table(columns, *rules, **options)))
    return loads(source.replace("<definitions", '<definitions exporter="Camunda"'), "t.dmn")[-1]
