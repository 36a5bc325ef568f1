; title: Circular addressing
; topic: Hexagon
; look: The intrinsic is one load whose pointer wraps round a buffer, set up in the m and cs registers.
; flags: -mtriple=hexagon
; open: stage=select

define i32 @next_sample(ptr %cursor, ptr %buffer, i32 %modifier) {
entry:
  %place = load ptr, ptr %cursor
  %pair = call { i32, ptr } @llvm.hexagon.L2.loadri.pci(ptr %place, i32 4, i32 %modifier, ptr %buffer)
  %sample = extractvalue { i32, ptr } %pair, 0
  %moved = extractvalue { i32, ptr } %pair, 1
  store ptr %moved, ptr %cursor
  ret i32 %sample
}
