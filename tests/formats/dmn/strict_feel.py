"""A strict check of standard FEEL, apart from our own parser, which accepts more."""

import re

from lxml import etree

FUNCTIONS = """date,time,date and time,duration,years and months duration,number,string,not,
substring,string length,upper case,lower case,substring before,substring after,contains,
starts with,ends with,matches,split,list contains,count,min,max,sum,mean,median,all,any,append,
concatenate,reverse,index of,distinct values,flatten,decimal,floor,ceiling,abs,modulo,sqrt,odd,
even,day of year,day of week,week of year,round up,round down,round half up,string join,now,today"""
_SIGNS = ("<", "<=", ">", ">=")
_OPERATORS = (*_SIGNS, "=", "!=", "+", "-", "*", "/", "**", "and", "or")


def check_document(document):
    """Raises AssertionError at the first text that is not standard."""
    root = etree.fromstring(document.encode())
    names = [*root.xpath("//*[local-name() = 'inputData' or local-name() = 'decision']/@name")]
    for name in names:
        assert re.fullmatch(r"[^\W\d][\w ./'+*?-]*", name), name
    for text in root.iter("{*}text"):
        parser = _Parser(text.text, names)
        is_test = etree.QName(text.getparent()).localname.endswith(("inputEntry", "Values"))
        parser.cell() if is_test else parser.expression()
        parser.expect("")


class _Parser:
    def __init__(self, text, names):
        self.text, self.functions = text, FUNCTIONS.replace("\n", "").split(",")
        words = sorted([*names, *self.functions], key=len, reverse=True)
        pattern = r""""(?:[^"\\]|\\['"\\nrt]|\\u[\da-fA-F]{4})*"|"""
        pattern += "|".join(rf"{re.escape(word)}(?!\w)" for word in words)
        pattern += r"|\d{4}-\d\d-\d\d|\d+(?:\.\d+)?|\w+|\.\.|\*\*|[<>!]=|\S"
        self.tokens, self.names, self.at = [*re.findall(pattern, text), ""], names, 0

    def take(self, *wanted):
        found = self.tokens[self.at] in wanted
        self.at += found
        return found

    def expect(self, *wanted):
        assert self.take(*wanted), (self.text, self.tokens[self.at])

    def several(self, item):
        count = 0
        while not count or self.take(","):
            item()
            count += 1
        return count

    def cell(self):
        if self.tokens == ["-", ""]:
            self.take("-")
        elif self.take("not"):
            self.tests_in_brackets()
        else:
            self.several(self.test)

    def tests_in_brackets(self):
        self.expect("(")
        self.several(self.test)
        self.expect(")")

    def test(self):
        start = self.at
        assert self.tokens[start] != "not", self.text
        if self.take("[", "(") and self.tokens[self.at] != "]":
            self.expression()
            if self.take(".."):
                self.expression()
                self.expect("]", ")")
                return
        self.at = start
        self.take(*_SIGNS)
        self.expression()

    def expression(self):
        self.operand()
        while True:
            if self.take("in"):
                self.tests_in_brackets()
            elif self.take(*_OPERATORS):
                self.operand()
            else:
                return

    def operand(self):
        self.take("-")
        token = self.tokens[self.at]
        self.at += 1
        if token == "if":
            for keyword in ("then", "else"):
                self.expression()
                self.expect(keyword)
            self.expression()
        elif token == "(":
            self.expression()
            self.expect(")")
        elif token == "[":
            if not self.take("]"):
                self.several(self.expression)
                self.expect("]")
        elif token in self.functions and self.take("("):
            count = self.several(self.expression)
            assert token != "number" or count == 3, self.text
            self.expect(")")
        else:
            is_literal = re.fullmatch(r'".*"|[\d.]+|true|false|null|\?', token)
            assert is_literal or token in self.names, (self.text, token)
        while self.take("."):
            self.at += 1
