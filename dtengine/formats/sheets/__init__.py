"""CSV, xlsx and Markdown. Each becomes a `Sheet` of text cells, and one `reader` reads those.

`preamble` finds the settings and the header, `layout` finds the rules, and `declarations` gives
each column its type. `detection` tells a decision table from other data. `editing` changes a
table in its file.
"""
