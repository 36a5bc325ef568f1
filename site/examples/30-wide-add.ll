; title: 64 bits on a 32-bit machine
; topic: Legalizing
; look: The i64 add splits into halves with a carry between them. Choose Hexagon, where i64 is legal, and it stays whole.
; flags: -mtriple=mipsel
; open: stage=legalize-types

define i64 @add64(i64 %a, i64 %b) {
entry:
  %sum = add i64 %a, %b
  ret i64 %sum
}
