; title: A vector without a vector unit
; topic: Legalizing
; look: The vector is split until only scalars are left. Go back to Build to see it whole.
; flags: -mtriple=mipsel
; open: stage=legalize-types

define void @double_both(ptr %p) {
entry:
  %v = load <2 x i32>, ptr %p
  %twice = add <2 x i32> %v, %v
  store <2 x i32> %twice, ptr %p
  ret void
}
