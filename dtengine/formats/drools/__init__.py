"""Drools' decision-table sheets. They are read, and never written.

    sheet --layout--> columns and rows --templates--> DRL --drl--> terms --translation--> FEEL

`rules` takes each row as far as its terms. `firing` works out what rules do when several match,
and `binder` makes the table. What the table does not say goes to `assumptions` for the report,
and to `left_out` for `diff`.
"""
