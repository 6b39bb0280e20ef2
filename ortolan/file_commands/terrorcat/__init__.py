"""`ortolan terrorcat`: error analysis and the learned metric on plain files."""
