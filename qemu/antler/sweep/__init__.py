"""Sweeps: many runs, kept in a folder, with tables and plots.

plan      from lists of values to checked runs
programs  builds a user's program once; `inputs` finds the files that it reads
pool      hands the runs to GNU parallel; `hosts` gets other machines ready for that
worker    what runs at the far end, here or on a host; a program runs in a `workdir`
totals    adds up the reports of a program's regions
store     the folder, and its format; `outputs` keeps what programs print and write
views     labels, series and tables, for `plots`, `similarity`, `losses` and `page`
"""
