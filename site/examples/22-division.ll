; title: Division by a constant
; topic: Combining
; look: No divide is left: the quotient is the high half of a product with a magic number, shifted.
; flags: -mtriple=mipsel
; open: stage=combine2

define i32 @tenth(i32 %x) {
entry:
  %quotient = udiv i32 %x, 10
  ret i32 %quotient
}
