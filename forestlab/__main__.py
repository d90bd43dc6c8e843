from forestlab.cli import main

main()
