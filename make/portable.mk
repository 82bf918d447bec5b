# Checks that games on other platforms, and in C++, can build on the two libraries.

PORTABLE := build/portable
PORTABLE_SOURCES := $(filter-out base/text_file.c,\
	$(call sources,libgatherrig gltf libgather libgathervoice protocol base platform/clock.c))
PORTABLE_FLAGS := -std=c17 -I. -Iinclude -isystem $(PORTABLE)/include $(WARNINGS)
PUBLIC_HEADERS := $(wildcard include/*/*.h)

# The dependencies' headers serve any platform, but lie among those of this one's C library.
$(PORTABLE)/include: make/portable.mk
	@mkdir -p $@
	@ln -sf $(addprefix $(shell pkg-config --variable=includedir cglm)/,cglm cjson enet sodium \
		opus speex meshoptimizer.h sodium.h) $@

# $(call cross_rules,NAME,TOOL PREFIX,FLAGS). Joining the objects finds clashes between them.
define cross_rules
$(PORTABLE)/$1/%.o: %.c | $(PORTABLE)/include
	@mkdir -p $$(@D)
	@$2gcc $(PORTABLE_FLAGS) $3 -MMD -MP -c $$< -o $$@
$(PORTABLE)/$1.o: $(PORTABLE_SOURCES:%.c=$(PORTABLE)/$1/%.o)
	@echo "CROSS   $1"
	@$2ld -r -o $$@ $$^
-include $(wildcard $(PORTABLE_SOURCES:%.c=$(PORTABLE)/$1/%.d))
endef

# MinGW's own isfinite draws the warning that is turned off.
$(eval $(call cross_rules,windows,x86_64-w64-mingw32-,-DGATHER_BUILD_DLL -Wno-float-conversion))
$(eval $(call cross_rules,arm64,aarch64-linux-gnu-,-D_GNU_SOURCE))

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
check-portable: $(addprefix $(PORTABLE)/,windows.o arm64.o headers.ok example.so) ## Compile the libraries for Windows, arm64 and C++
