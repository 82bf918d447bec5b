.PHONY: bench-cipher
bench-cipher: native-linux-arm64 ## Count the instructions that ChaCha20-Poly1305 takes on arm64
	+@$(call native_make,linux-arm64) $(NATIVE)/work/linux-arm64/cipher
	@python3 -B bench/cipher.py $(NATIVE)/work/linux-arm64/cipher
