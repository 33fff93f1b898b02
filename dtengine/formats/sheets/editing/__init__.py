"""Changing a table inside its sheet.

`plan` works out which rows, columns and cells change, and `spelling` gives new cells their text.
An editor for each format then applies the plan. The registry imports those by their own names.
"""
