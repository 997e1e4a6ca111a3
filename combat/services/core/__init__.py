"""What all rulesets share: dice, questions, secrets, the grid, scene files and the interfaces."""
