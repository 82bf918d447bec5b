# libframe.so is the C client that the benchmark loads beside the C# one, on the same libraries.
.PHONY: bench-csharp
bench-csharp: csharp $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot) ## Build the benchmark of C# against C; bench/csharp/main.py runs it
	@mkdir -p build/bench
	@$(LINK) $(LANGUAGE) $(WARNINGS) -Wno-missing-prototypes -fPIC -shared \
		-o build/bench/libframe.so bench/csharp/frame.c -L$(NATIVE)/linux-x64 -lgather -lgatherrig \
		-Wl,-rpath,'$$ORIGIN'
	@$(CSHARP_PYTHON) bench/csharp/main.py --build
