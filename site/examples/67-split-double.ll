; title: Splitting register pairs
; topic: Hexagon
; look: This 64-bit value is only used by halves. The steps below show its partition, its score and the verdict.
; flags: -mtriple=hexagon
; open: view=passes pass=hexagon-split-double

define i32 @fold_halves(ptr %p, i32 %mask) {
entry:
  %pair = load i64, ptr %p, align 8
  %wide = zext i32 %mask to i64
  %moved = shl i64 %wide, 32
  %mixed = xor i64 %pair, %moved
  %upper = lshr i64 %mixed, 32
  %high = trunc i64 %upper to i32
  %low = trunc i64 %mixed to i32
  %sum = add i32 %high, %low
  ret i32 %sum
}
