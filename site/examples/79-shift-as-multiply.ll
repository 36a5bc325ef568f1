; title: A shift of a multiply
; topic: Selecting for Hexagon
; look: The multiply by 7 and the shift by 3 become one multiply by 56.
; flags: -mtriple=hexagon
; open: stage=select

define i32 @times56(i32 %x) {
entry:
  %product = mul i32 %x, 7
  %shifted = shl i32 %product, 3
  ret i32 %shifted
}
