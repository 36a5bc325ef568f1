@cell = global i32 0

define i32 @loop(i32 %count) {
entry:
  br label %again
again:
  %n = phi i32 [ %count, %entry ], [ %fewer, %again ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %again ]
  %old = load volatile i32, ptr @cell
  %new = add i32 %old, %n
  %shifted = shl i32 %new, 3
  %mixed = xor i32 %hash, %shifted
  store volatile i32 %new, ptr @cell
  %fewer = add i32 %n, -1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %again, label %done
done:
  ret i32 %mixed
}
