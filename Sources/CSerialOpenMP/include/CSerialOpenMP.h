// This target has nothing to call. It takes the place of four of libgomp's functions in the program that links it.
