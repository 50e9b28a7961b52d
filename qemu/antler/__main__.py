from antler.cli import main

main()
