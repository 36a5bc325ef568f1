; title: Adding with a carry
; topic: Selecting for Hexagon
; look: An i128 is two register pairs, and the carry passes between their adds in a predicate register.
; flags: -mtriple=hexagon
; open: stage=select

define void @add128(ptr %p, ptr %q) {
entry:
  %a = load i128, ptr %p, align 8
  %b = load i128, ptr %q, align 8
  %sum = add i128 %a, %b
  store i128 %sum, ptr %p, align 8
  ret void
}
