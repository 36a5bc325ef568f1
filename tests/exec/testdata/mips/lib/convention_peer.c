#define SIDE(name) peer_##name
#define PEER(name) own_##name
#include "convention.h"
