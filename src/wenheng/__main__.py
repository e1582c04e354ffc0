from wenheng.cli.main import main

main()
