// targets: mipsel mips mips32r6 soft-float fpxx
// with: lib/convention_peer.c
#define SIDE(name) own_##name
#define PEER(name) peer_##name
#include "lib/convention.h"

int main(void) { own_call_all(), peer_call_all(); }
