"""Sweeps: many runs, kept in a folder, with tables and plots.

command   the steps, in order
plan      from lists of values to checked runs
pool      hands the runs to GNU parallel; `hosts` gets other machines ready for that
worker    what runs at the far end, here or on a host
store     the folder, and its format
views     labels, series and tables, for `plots`, `page` and `compare`
"""
