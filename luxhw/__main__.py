from luxhw.cli import main

main()
