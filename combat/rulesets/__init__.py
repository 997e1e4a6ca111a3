"""The web side of each ruleset. `base` says what one provides, and `registry` lists them."""
