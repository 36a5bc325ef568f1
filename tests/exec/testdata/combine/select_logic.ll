; A select between truth values ignores poison in the arm that it does not take, and so must the and or the or that it becomes.
; rule: select-as-logic
; prints: 0
; prints: 1
; prints: 1
; prints: 0

@format = private constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

define i64 @guarded_and(i1 zeroext %in_range, i32 %bits, i32 %amount) noinline {
  %shifted = lshr exact i32 %bits, %amount
  %bit = trunc nuw i32 %shifted to i1
  %both = select i1 %in_range, i1 %bit, i1 false
  %wide = zext i1 %both to i64
  ret i64 %wide
}

define i64 @guarded_or(i32 %one, i32 %amount) noinline {
  %beyond = icmp ugt i32 %amount, 31
  %low = and i32 %one, 1
  %shifted = lshr i32 %low, %amount
  %bit = trunc i32 %shifted to i1
  %either = select i1 %beyond, i1 true, i1 %bit
  %wide = zext i1 %either to i64
  ret i64 %wide
}

define i32 @main() {
  %a = call i64 @guarded_and(i1 zeroext false, i32 -1, i32 -3)
  call void @show(i64 %a)
  %b = call i64 @guarded_and(i1 zeroext true, i32 8, i32 3)
  call void @show(i64 %b)
  %c = call i64 @guarded_or(i32 1, i32 -4)
  call void @show(i64 %c)
  %d = call i64 @guarded_or(i32 1, i32 4)
  call void @show(i64 %d)
  ret i32 0
}
