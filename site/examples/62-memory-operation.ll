; title: Arithmetic in memory
; topic: Hexagon
; look: A load, an add and a store of the same word become a single memw(…) += #1.
; flags: -mtriple=hexagon
; open: stage=select

define void @bump(ptr %counters) {
entry:
  %slot = getelementptr i32, ptr %counters, i32 3
  %old = load i32, ptr %slot
  %new = add i32 %old, 1
  store i32 %new, ptr %slot
  ret void
}
