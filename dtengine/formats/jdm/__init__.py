"""GoRules' JDM: a graph of decision tables, expressions and switches, in JSON. It is only read.

`reader` puts these stages together:

    document        the JSON, whose texts know their positions
    parser          ZEN, the language of the cells, as syntax
    terms           a FEEL value, with the conditions under which ZEN does not fail
    expressions     from syntax to terms
    cells           the short forms that a cell may have
    tables          from the texts of a node to a table
    decision_table  the rules of a decision table, and the fields that it gives
    nodes           the nodes, and the edges between them
    fields          the values that go along the edges
    flow            which node gives each field that another reads
    graph           what each node does
    schema          the types of the request's fields
"""
