; title: Known bits
; topic: Combining
; look: The shift already clears the top 24 bits, so the mask does nothing and goes.
; flags: -mtriple=mipsel
; open: stage=combine1 step=0

define i32 @top_byte(i32 %x) {
entry:
  %shifted = lshr i32 %x, 24
  %masked = and i32 %shifted, 255
  ret i32 %masked
}
