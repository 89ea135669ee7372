"""A club afternoon: the pile of sheets, the players and their results, as a table and as a site."""
