; title: Finding a scaled index
; topic: Hexagon's preprocessing
; look: The mask and the shift are turned round, so that the load can scale its index itself.
; flags: -mtriple=hexagon
; open: stage=preprocess step=0

define i32 @lookup(ptr %table, i32 %key) {
entry:
  %shifted = lshr i32 %key, 22
  %offset = and i32 %shifted, 1020
  %slot = getelementptr i8, ptr %table, i32 %offset
  %value = load i32, ptr %slot
  ret i32 %value
}
