; title: Saturation and bit fields
; topic: Selecting for Hexagon
; look: A clamp to 16 bits is one sat instruction, and replacing a field of bits is one insert.
; flags: -mtriple=hexagon
; open: stage=select

define i32 @pack(i32 %word, i32 %sample, i32 %tag) {
entry:
  %floor = call i32 @llvm.smax.i32(i32 %sample, i32 -32768)
  %clamped = call i32 @llvm.smin.i32(i32 %floor, i32 32767)
  %kept = and i32 %word, -3841
  %moved = shl i32 %tag, 8
  %field = and i32 %moved, 3840
  %tagged = or i32 %kept, %field
  %sum = add i32 %tagged, %clamped
  ret i32 %sum
}
