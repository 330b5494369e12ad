from plugbay.cli import main

main()
