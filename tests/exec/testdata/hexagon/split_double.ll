; targets: hexagon
; oracle: lli
; rule: split-double
; contains: = memd(

@format = private constant [11 x i8] c"%llx %llx\0A\00"
declare i32 @printf(ptr, ...)

; Pairs that are built from words and taken apart again, through a phi, logic and shifts of both kinds.
define i64 @by_halves(i32 %a, i32 %b, i32 %n, ptr %out) noinline {
entry:
  %low = zext i32 %a to i64
  %signed = sext i32 %b to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ %signed, %entry ], [ %mixed, %loop ]
  %wide = zext i32 %i to i64
  %up = shl i64 %wide, 40
  %down = ashr i64 %x, 35
  %flipped = xor i64 %down, %low
  %joined = or i64 %flipped, %up
  %top = lshr i64 %x, 33
  %masked = and i64 %top, %wide
  %mixed = xor i64 %joined, %masked
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %near = shl i64 %mixed, 5
  store i64 %near, ptr %out
  %loaded = load i64, ptr %out
  %other = getelementptr i64, ptr %out, i32 1
  %more.bits = load i64, ptr %other
  %right = lshr i64 %mixed, 7
  %both = xor i64 %right, %more.bits
  %inverse = xor i64 %both, -1
  %sum = add i64 %inverse, %loaded
  ret i64 %sum
}

; A volatile access stays one access, and an induction variable one pair.
define i64 @kept(ptr %p, i64 %bound) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 4294967290, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %added, %loop ]
  %whole = load volatile i64, ptr %p
  %high = lshr i64 %whole, 32
  %both = xor i64 %high, %i
  %word = trunc i64 %both to i32
  %added = add i32 %sum, %word
  %next = add i64 %i, 3
  %more = icmp ult i64 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  %result = zext i32 %added to i64
  ret i64 %result
}

define i32 @main() {
  %cells = alloca [2 x i64], align 8
  %second = getelementptr i64, ptr %cells, i32 1
  store i64 81985529216486895, ptr %second
  %a = call i64 @by_halves(i32 -559038737, i32 -77, i32 9, ptr %cells)
  %b = call i64 @kept(ptr %cells, i64 4294967310)
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b)
  %c = call i64 @by_halves(i32 12345, i32 2000000000, i32 1, ptr %cells)
  %d = load i64, ptr %cells
  call i32 (ptr, ...) @printf(ptr @format, i64 %c, i64 %d)
  ret i32 0
}
