; title: Mips MSA
; topic: Vector units
; look: Four lanes fit one 128-bit register. Remove the flags to see the same IR split into scalars.
; flags: -mtriple=mipsel -mcpu=mips32r5 -mattr=+msa,+fp64
; open: stage=select

define void @add_vectors(ptr %p, ptr %q) {
entry:
  %a = load <4 x i32>, ptr %p
  %b = load <4 x i32>, ptr %q
  %sum = add <4 x i32> %a, %b
  %larger = icmp sgt <4 x i32> %sum, %a
  %chosen = select <4 x i1> %larger, <4 x i32> %sum, <4 x i32> %a
  store <4 x i32> %chosen, ptr %p
  ret void
}
