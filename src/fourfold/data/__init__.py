"""Files to counts: a grid with addresses, then a layout, then label rules, with every row accounted for."""
