# `make install` and `make uninstall`. Both honour PREFIX and DESTDIR.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
SYSCONFDIR ?= $(if $(filter /usr /usr/,$(PREFIX)),/etc,$(PREFIX)/etc)
UNITDIR ?= $(PREFIX)/lib/systemd/system
LDCONFIG ?= ldconfig

INSTALLED_PROGRAMS := $(filter $(addprefix $(OUT)/bin/gather,d ctl bot rig),$(ALL))
INSTALLED_LIBRARIES := gather gatherrig gathervoice
INSTALLED_MANUALS := $(wildcard docs/man/*.1)
INSTALLED_COMPLETIONS := $(wildcard config/completion/*)
INSTALLED_UNITS := $(wildcard systemd/*.service)

ABOUT_gather := Client library for gatherd worlds
ABOUT_gatherrig := Skeletons, anchors and retargeting for gatherd avatars
ABOUT_gathervoice := Voice for gatherd worlds
REQUIRES_gather := libenet libsodium
REQUIRES_gatherrig := libcjson libsodium
REQUIRES_gathervoice := $(VOICE_PACKAGES)
BUILDS_ON_gathervoice := libgather
LIBS_gatherrig := -lmeshoptimizer

# $(call install_files,FOLDER,FILES)
install_files = install -D -m 644 -t "$(DESTDIR)$1" $2
# $(call remove_files,FOLDER,FILES)
remove_files = rm -f $(foreach file,$(notdir $2),"$(DESTDIR)$1/$(file)")

.PHONY: install install-programs install-data uninstall

install: install-programs install-data $(addprefix install-lib,$(INSTALLED_LIBRARIES)) ## Install under PREFIX (/usr/local) and DESTDIR
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then $(LDCONFIG); fi

install-programs: all
	install -D -t "$(DESTDIR)$(BINDIR)" $(INSTALLED_PROGRAMS)
	$(call install_files,$(DATADIR)/man/man1,$(INSTALLED_MANUALS))
	$(call install_files,$(DATADIR)/bash-completion/completions,$(INSTALLED_COMPLETIONS))
	$(call install_files,$(UNITDIR),$(INSTALLED_UNITS))
	cd "$(DESTDIR)$(UNITDIR)" && sed -i $(notdir $(INSTALLED_UNITS)) \
		-e 's|/usr/bin/|$(BINDIR)/|' -e 's|/etc/gatherd/|$(SYSCONFDIR)/gatherd/|'

# An operator's settings file is never replaced, or removed.
install-data:
	test -e "$(DESTDIR)$(SYSCONFDIR)/gatherd/gatherd.ini" || \
		$(call install_files,$(SYSCONFDIR)/gatherd,config/gatherd.ini)
	$(call install_files,$(DATADIR)/gatherd,config/gatherd.ini config/rates.json config/alerts.yml)
	find config/schema config/world -type f | while read -r file; do \
		install -D -m 644 "$$file" "$(DESTDIR)$(DATADIR)/gatherd/$${file#config/}" || exit; done
	$(call install_files,$(DATADIR)/doc/gatherd,README.md)
	$(call install_files,$(DATADIR)/doc/gatherd/docs,$(wildcard docs/*.md docs/*.json docs/*.jpg docs/*.svg))

install-lib%: all
	$(call install_files,$(INCLUDEDIR)/$*,$(wildcard include/$*/*.h))
	$(call install_files,$(LIBDIR),$(OUT)/lib/lib$*.a $(OUT)/lib/lib$*.so.$(VERSION))
	cp -P $(OUT)/lib/lib$*.so $(OUT)/lib/lib$*.so.1 "$(DESTDIR)$(LIBDIR)"
	sed -e 's|@NAME@|$*|; s|@ABOUT@|$(ABOUT_$*)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@REQUIRES@|$(REQUIRES_$*)|; s|@BUILDS_ON@|$(BUILDS_ON_$*)|' \
		-e 's|@LIBS@|$(LIBS_$*)|; s|@PREFIX@|$(PREFIX)|' \
		-e 's|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|' \
		-e 's|@INCLUDEDIR@|$(INCLUDEDIR:$(PREFIX)/%=$${prefix}/%)|' make/library.pc.in | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/lib$*.pc"

uninstall: ## Remove what `install` put there, but for the settings
	$(call remove_files,$(BINDIR),$(INSTALLED_PROGRAMS))
	$(call remove_files,$(DATADIR)/man/man1,$(INSTALLED_MANUALS))
	$(call remove_files,$(DATADIR)/bash-completion/completions,$(INSTALLED_COMPLETIONS))
	$(call remove_files,$(UNITDIR),$(INSTALLED_UNITS))
	$(call remove_files,$(LIBDIR)/pkgconfig,$(INSTALLED_LIBRARIES:%=lib%.pc))
	$(call remove_files,$(LIBDIR),$(foreach end,a so so.1 so.$(VERSION),\
		$(INSTALLED_LIBRARIES:%=lib%.$(end))))
	rm -rf "$(DESTDIR)$(DATADIR)/gatherd" "$(DESTDIR)$(DATADIR)/doc/gatherd" \
		$(INSTALLED_LIBRARIES:%="$(DESTDIR)$(INCLUDEDIR)/%")
