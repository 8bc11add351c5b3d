from shatterproof.cli import main

main()
