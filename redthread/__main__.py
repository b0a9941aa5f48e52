from redthread.cli import main

main()
