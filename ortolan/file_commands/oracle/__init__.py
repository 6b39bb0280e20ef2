"""`ortolan oracle`: how close a phrase table could come to a reference."""
