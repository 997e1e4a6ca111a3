"""Reading Cypher System sheets from rosters and Foundry actors, and previewing them."""
