; title: A constant moves into the index
; topic: Hexagon's preprocessing
; look: No addressing mode has both a scaled index and an offset, so the offset is added to the index first.
; flags: -mtriple=hexagon
; open: stage=preprocess step=0

define i32 @third_after(ptr %array, i32 %i) {
entry:
  %base = getelementptr i32, ptr %array, i32 %i
  %slot = getelementptr i32, ptr %base, i32 3
  %value = load i32, ptr %slot
  ret i32 %value
}
