"""A page's POST forms, with the values that a browser would send."""

from html.parser import HTMLParser


class Form:
    def __init__(self, attributes):
        self.attributes, self.values, self.buttons, self.editable = attributes, {}, [], {}


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.links, self.forms, self._form, self._open = [], [], None, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        form, name, kind = self._form, given.get("name"), given.get("type", tag)
        if tag == "a":
            self.links.append(given.get("href", ""))
        elif tag == "form" and given.get("method") == "post":
            self._form = Form(given)
            self.forms.append(self._form)
        elif form is None:
            return
        elif kind == "submit" or (tag == "button" and "type" not in given):
            form.buttons.append({name: given.get("value", "")} if name else {})
        elif tag == "option":
            if "selected" in given or self._open not in form.values:
                form.values[self._open] = given.get("value", "")
        elif name and tag in ("input", "select", "textarea"):
            if kind != "hidden":
                form.editable[name] = kind
            if tag != "input":
                self._open = name
            elif kind not in ("checkbox", "radio", "file") or "checked" in given:
                form.values[name] = given.get("value", "on" if kind == "checkbox" else "")

    def handle_data(self, text):
        if self._form and self._form.editable.get(self._open) == "textarea":
            self._form.values[self._open] = text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None
        elif tag == "form":
            self._form = None


def form_with(response, name):
    """The values of the page's first form that has this field."""
    return next(each.values for each in Page(response).forms if name in each.values)
