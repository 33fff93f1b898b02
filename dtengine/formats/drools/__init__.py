"""Drools' decision-table sheets. They are read, and never written.

    sheet --layout--> columns and rows --templates--> DRL --drl--> terms --translation--> FEEL

`rules` takes each row as far as its terms. `firing` works out what rules do when several match,
and `binder` makes the table.
"""
