// libgatherrig turns a server's messages into a dressed, moving avatar, with no engine and no
// renderer. It opens no file and needs no other part of gatherd. This header includes all of it.
#ifndef GATHERRIG_GATHERRIG_H
#define GATHERRIG_GATHERRIG_H

#include "gatherrig/anchor.h"
#include "gatherrig/assembly.h"
#include "gatherrig/avatar.h"
#include "gatherrig/axes.h"
#include "gatherrig/clip.h"
#include "gatherrig/face.h"
#include "gatherrig/fitting.h"
#include "gatherrig/match.h"
#include "gatherrig/outfit.h"
#include "gatherrig/skeleton.h"

#endif
