"""Dojo text: a staircase of questions, then rows, with prose around them."""

from dtengine.formats.dojo.lines import HEADINGS, RULED, SECTIONS
