; title: A library call
; topic: Legalizing
; look: Hexagon has no integer divide, so the node becomes a call to a helper routine.
; flags: -mtriple=hexagon
; open: stage=legalize

define i32 @divide(i32 %a, i32 %b) {
entry:
  %quotient = sdiv i32 %a, %b
  ret i32 %quotient
}
