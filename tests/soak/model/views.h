// Convergence: whether the clients show the world as it is.
//
// What is stored is compared with the disk. What is not (who stands where, sessions, depletion) is
// compared with the operator's reports, and Drawn and loss with what their sender knows.
#pragma once

#include "tests/soak/model/witness.h"

// `witnesses` are those of all the clients who are in the world. Says how the first view differs.
bool views_agree(const Sim *sim, const Witness *const *witnesses, size_t count, Error *difference);

// Whether a server holds exactly what the disk does, for players numbered up to `last_id`.
bool views_server_agrees(const Sim *sim, const Facts *facts, uint32_t last_id, Error *difference);
