"""A program played by chance, in search of faults and of code that has not yet run.

`hands` presses the keys, `tester` chooses where to play from, and `shrink` cuts a run that ends in
a fault down to the keys that matter.
"""
