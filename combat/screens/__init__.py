"""From a table and a seat to the HTML that this seat may see."""
