"""Fills in and sends the page's forms without a browser."""

from html.parser import HTMLParser


class Forms(HTMLParser):
    """Each form of a screen as its attributes and the values that a browser would send."""

    def __init__(self, markup):
        super().__init__()
        self.found, self._select = [], None
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append((given, {}))
        elif tag == "select":
            self._select = self.found[-1][1].setdefault(given["name"], [])
            self._select.append(None)
        elif tag == "option" and ("selected" in given or self._select[-1] is None):
            self._select[-1] = given.get("value")
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.found[-1][1].setdefault(given.get("name"), []).append(given.get("value", ""))

    def marked(self, word):
        """The action and values of those with this id or class."""
        return [
            (given["action"], values)
            for given, values in self.found
            if word in [given.get("id"), *given.get("class", "").split()]
        ]
