"""Reading Cerberus sheets from rosters, and previewing them."""
