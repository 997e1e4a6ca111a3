"""Measuring work by counting calls, which is the same on every machine."""


def count_calls(monkeypatch, owner, name):
    """Return a list that gains the arguments of each call of a module's function or a class's method."""
    calls, original = [], getattr(owner, name)

    def counted(*arguments, **named):
        calls.append(arguments)
        return original(*arguments, **named)

    monkeypatch.setattr(owner, name, counted)
    return calls
