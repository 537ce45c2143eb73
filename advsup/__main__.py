from advsup.cli.main import main

main()
