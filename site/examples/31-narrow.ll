; title: Narrow integers are promoted
; topic: Legalizing
; look: There are no 8-bit registers, so the work is done in i32, with an extension only where the upper bits matter.
; flags: -mtriple=mipsel
; open: stage=legalize-types

define i8 @average(i8 %a, i8 %b) {
entry:
  %sum = add i8 %a, %b
  %half = ashr i8 %sum, 1
  ret i8 %half
}
