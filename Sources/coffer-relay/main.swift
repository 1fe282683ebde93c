import CofferRelay

RelayProgram.main()
