# Checks that a game in C++, and the code of docs/integration.md, can build on the public headers.

PORTABLE := build/portable
PUBLIC_HEADERS := $(wildcard include/*/*.h)

$(PORTABLE)/headers.ok: $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@echo "C++     public headers"
	@$(CXX) -std=c++11 -Iinclude -Wall -Wextra -Wpedantic $(WERROR) -fsyntax-only -x c++ $^
	@touch $@

$(PORTABLE)/example.so: docs/integration.md $(OUT)/lib/libgather.so $(OUT)/lib/libgatherrig.so
	@mkdir -p $(@D)
	@echo "CC      $<"
	@sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< >$(@:.so=.c)
	@$(LINK) -std=c17 -Iinclude $(WARNINGS) -Wno-missing-prototypes -fPIC -shared -Wl,-z,defs \
		-o $@ $(@:.so=.c) -L$(OUT)/lib -lgather -lgatherrig

.PHONY: check-portable
check-portable: $(addprefix $(PORTABLE)/,headers.ok example.so) ## Compile the public headers as C++, and the integration example
