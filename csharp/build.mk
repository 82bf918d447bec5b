# The C# library, as a NuGet package and a Unity package. None of this is part of `make all`.

CSHARP := build/csharp
CSHARP_PYTHON := /usr/bin/python3 -B
CSHARP_PACKAGES := $(CSHARP)/packages
# Without the dependencies' sources, the tests make do with the libraries of `make all`.
CSHARP_PLATFORMS := $(NATIVE_PLATFORMS)
CSHARP_OWN_LIBRARIES := $(patsubst %,$(OUT)/lib/lib%.so,gather gathervoice gatherrig)
CSHARP_LIBRARIES := $(or $(CSHARP_PLATFORMS:%=native-%),$(CSHARP_OWN_LIBRARIES))
CSHARP_TEST_PROGRAMS := $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot gatherrig)

# $(call with_dotnet,WHAT,COMMAND) runs the command, or says that it is skipped.
with_dotnet = if csharp/dotnet --version >/dev/null; then $2; \
	else [ $$? = 3 ] && echo "SKIPPED $1, for want of the .NET SDK."; fi

# $(call format_csharp,FLAGS). Given the whole checkout, it would search all that Wine's drives link to.
format_csharp = for folder in csharp examples/csharp bench/csharp; do \
	csharp/dotnet format whitespace $$folder --folder $1 || exit; done

.PHONY: csharp csharp-packages prepare-csharp check-csharp check-csharp-faces test-csharp
.PHONY: lint-csharp format-csharp

check-csharp-faces: ## Say what the C headers have that the C# library lacks
	@$(CSHARP_PYTHON) csharp/generator $(CSHARP)/generated

csharp-packages: check-csharp-faces $(CSHARP_LIBRARIES)
	@echo "PACK    csharp, for $(or $(CSHARP_PLATFORMS),this machine alone)"
	@rm -rf $(CSHARP)/runtimes $(CSHARP_PACKAGES)
	@$(foreach platform,$(CSHARP_PLATFORMS),install -D -m 644 \
		-t $(CSHARP)/runtimes/$(platform)/native $(call native_libraries,$(platform)) &&) true
	@$(if $(CSHARP_PLATFORMS),,install -D -m 644 -t $(CSHARP)/runtimes/linux-x64/native $(CSHARP_OWN_LIBRARIES))
	@cd csharp && ./dotnet pack src --verbosity quiet -p:Version=$(VERSION) --output ../$(CSHARP_PACKAGES)
	@$(CSHARP_PYTHON) csharp/pack_unity.py $(VERSION) $(CSHARP_PACKAGES)

csharp: native-sources ## Build the NuGet and Unity packages, in build/csharp/packages
	@$(MAKE) --no-print-directory csharp-packages

$(CSHARP)/layout: check-csharp-faces
	@$(CC) -I. -Iinclude -o $@ $(CSHARP)/generated/layout.c

test-csharp: csharp-packages $(CSHARP)/layout $(CSHARP_TEST_PROGRAMS)
	@GATHER_BIN=$(abspath $(OUT)/bin) PYTHONPATH=tests/e2e $(CSHARP_PYTHON) -m unittest discover -s csharp/tests

prepare-csharp:
	@$(call with_dotnet,installing the C\# tools,:)

# The C is built by this make, or the next would compile it while check-native does.
check-csharp: check-csharp-faces $(CSHARP_LIBRARIES) $(CSHARP_TEST_PROGRAMS) ## Test both C# packages in fresh projects, on .NET and on Mono
	+@$(call with_dotnet,the tests of the C\# packages,$(MAKE) --no-print-directory test-csharp)

# The analyzers run in each build, and check-csharp builds all of the C#.
lint-csharp: ## Check the format of the C#, and the types of its generator
	@mypy --strict --cache-dir $(CSHARP)/mypy --no-error-summary csharp/generator/*.py csharp/pack_unity.py
	@$(call with_dotnet,the format of the C\#,$(call format_csharp,--verify-no-changes))

format-csharp: ## Format every C# file
	@$(call format_csharp)
