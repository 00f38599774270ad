"""How a tournament stands, worked out from what is stored. Nothing here changes one."""
