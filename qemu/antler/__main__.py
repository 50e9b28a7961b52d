import sys

# A build starts the compiler many times, and that needs little of the command.
if sys.argv[1:3] in (["cc", "gcc"], ["cc", "g++"]):
    from antler.cc import main
else:
    from antler.cli import main

main()
