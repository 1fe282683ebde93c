import CofferCLI

Program.main()
