#include "server/os/web/certificate.h"

#include "base/memory.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Certificate {
    SSL_CTX *holder; // it serves no connection, but OpenSSL reads and checks the files into one
};

static bool is_readable(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    return S_ISREG(status.st_mode) || error_set(error, "%s is not a regular file", path);
}

static bool load(SSL_CTX *holder, const char *chain_path, const char *key_path, Error *error) {
    // With no passphrase at all, OpenSSL would ask for one on the terminal.
    SSL_CTX_set_default_passwd_cb_userdata(holder, (void *)"");
    if (SSL_CTX_use_certificate_chain_file(holder, chain_path) != 1) {
        const char *cause = ERR_reason_error_string(ERR_peek_error());
        return error_set(error, "%s holds no usable certificate in PEM form (%s)", chain_path,
                         cause ? cause : "unreadable");
    }
    if (SSL_CTX_use_PrivateKey_file(holder, key_path, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(holder) != 1) {
        return error_set(error, "%s does not hold the key of %s, in PEM form with no passphrase",
                         key_path, chain_path);
    }
    return true;
}

Certificate *certificate_read(const char *chain_path, const char *key_path, Error *error) {
    if (!is_readable(chain_path, error) || !is_readable(key_path, error)) {
        return NULL;
    }
    Certificate *certificate = memory_alloc(1, sizeof *certificate);
    certificate->holder = SSL_CTX_new(TLS_server_method());
    memory_require(certificate->holder != NULL);
    if (!load(certificate->holder, chain_path, key_path, error)) {
        ERR_clear_error();
        certificate_destroy(certificate);
        return NULL;
    }
    return certificate;
}

void certificate_destroy(Certificate *certificate) {
    if (certificate) {
        SSL_CTX_free(certificate->holder);
        free(certificate);
    }
}

bool certificate_present(const Certificate *certificate, SSL *connection) {
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(certificate->holder, &chain);
    return SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(certificate->holder),
                                SSL_CTX_get0_privatekey(certificate->holder), chain, true) == 1;
}
