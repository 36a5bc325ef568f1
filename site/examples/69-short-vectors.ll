; title: Short vectors in a register pair
; topic: Hexagon
; look: Four 16-bit lanes fit in 64 bits, so the vector stays whole and one instruction adds it.
; flags: -mtriple=hexagon
; open: stage=select

define <4 x i16> @add_lanes(<4 x i16> %a, <4 x i16> %b) {
entry:
  %sum = add <4 x i16> %a, %b
  ret <4 x i16> %sum
}
