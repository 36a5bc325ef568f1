; title: Two shifts make a rotate
; topic: Combining
; look: The or of two shifts is recognized as a rotate, which Mips does in one instruction.
; flags: -mtriple=mipsel
; open: stage=combine1 step=0

define i32 @rotate(i32 %x) {
entry:
  %left = shl i32 %x, 5
  %right = lshr i32 %x, 27
  %both = or i32 %left, %right
  ret i32 %both
}
