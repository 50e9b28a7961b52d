"""Images that need no host, for boards without boot arguments or files.

parts    chooses the sources of the apps that were asked for
link     builds the options and the input in, and links
elf      reads an image's apps and sizes, and writes it out for a loader
frames   reads such an image's console
job      does all that for `antler image`, and for `antler run` on such a board
report   is `antler report`

runtime/standalone is the other end.
"""
